// What a file of OpenCL cases includes.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "suites/framework/expect.hpp"
#include "suites/framework/registry.hpp"
#include "suites/opencl/calls/device.hpp"

namespace clvet {
extern template class BasicRegistry<opencl::Device>;
}

namespace clvet::opencl {

using Case = BasicCase<Device>;
using Batch = BasicBatch<Device>;
using Registry = BasicRegistry<Device>;
using Registration = Registry::Registration;

/// A case whose kernels are built in one program with those of others.
struct ProgramPart {
  Case declared;
  std::string source;
  std::function<void(Device&, const Program&)> body;
};

/// A batch whose program is the prelude followed by the sources of the chosen parts.
Batch program_batch(std::string_view prelude, std::vector<ProgramPart> parts);

}  // namespace clvet::opencl
