// Step 1: the loader's variables, where this loader ignores them or cannot use their values.
#pragma once

#include <string>
#include <vector>

#include "probes/doctor/setup.hpp"
#include "probes/system/library_search.hpp"

namespace clvet {

/// What the variables' values lead to.
struct VariableTargets {
  enum class Kind { nothing, file, folder };
  /// Of Setup::source.
  Kind source = Kind::nothing;
  /// The entries of OPENCL_LAYERS that are no usable library.
  std::vector<std::string> missing_layers;
};

VariableTargets find_variable_targets(const Setup& setup, const LibrarySearch& search);

/// `variable-ignored` and `variable-invalid`.
std::vector<Diagnosis> judge_variables(const Setup& setup, const VariableTargets& targets);

}  // namespace clvet
