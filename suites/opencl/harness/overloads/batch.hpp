// Many cases in one kernel: each of their forms is an arm of a switch, and has its own launches.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "suites/opencl/harness/overloads/form.hpp"
#include "suites/opencl/harness/suite.hpp"

namespace clvet::opencl::overloads {

/// A case that passes when each of its forms gives the right answers.
struct Subject {
  Case declared;
  /// The types that the case needs of the device.
  std::vector<const ScalarType*> types;
  std::function<std::vector<Form>(const Device&)> forms;
};

/// What surrounds the forms of a batch.
struct Frame {
  /// The address spaces of a row of operands and of a row of results. Empty is generic.
  std::string_view input_space = "global";
  std::string_view output_space = "global";
  /// Macros for the expressions or for the kernel.
  std::string prelude;
  /// A kernel to take the place of the one in direct.cl.
  std::string_view kernel;
  /// A power of two: the most work-items in a group.
  std::size_t largest_group = 16;
  /// Whether to compile as OpenCL C 2.0 or later.
  bool is_modern = false;
};

Batch overload_batch(std::vector<Subject> subjects, Frame frame = {});

}  // namespace clvet::opencl::overloads
