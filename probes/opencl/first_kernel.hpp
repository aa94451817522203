// The doctor's first kernel: the whole way from source to result, with no help from a cache.
#pragma once

#include <functional>

#include "suites/opencl/device.hpp"

namespace clvet::opencl {

/// Calls `built` between the build and the launch. Throws Failure, or Skip without a compiler.
void run_first_kernel(Device& device, const std::function<void()>& built);

}  // namespace clvet::opencl
