// The doctor's first kernel: the whole way from source to result, with no help from a cache.
#pragma once

#include "probes/protocol/messages.hpp"
#include "suites/opencl/calls/device.hpp"

namespace clvet::opencl {

/// Throws Skip without a compiler, and Failure if the device cannot say what it has.
FirstKernelRan run_first_kernel(Device& device, const KernelContent& content);

}  // namespace clvet::opencl
