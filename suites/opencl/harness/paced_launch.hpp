// Launches work that may be too much for one launch on a slow GPU.
#pragma once

#include <cstddef>
#include <functional>

#include "suites/framework/pace.hpp"
#include "suites/opencl/calls/device.hpp"

namespace clvet::opencl {

/// Launches the kernel in one dimension, in as many parts as the device's speed calls for, and does
/// not wait for the last. `select` sets the arguments that tell the kernel which part it is doing:
/// a global offset would make each case depend on it, and some drivers compile again.
void launch_in_parts(Device& device, const Kernel& kernel, std::size_t group, Work work,
                     const std::function<void(const Part&)>& select);

}  // namespace clvet::opencl
