// What a file of CUDA cases includes.
#pragma once

#include "suites/cuda/calls/device.hpp"
#include "suites/framework/expect.hpp"
#include "suites/framework/registry.hpp"

namespace clvet {
extern template class BasicRegistry<cuda::Device>;
}

namespace clvet::cuda {

using Case = BasicCase<Device>;
using Batch = BasicBatch<Device>;
using Registry = BasicRegistry<Device>;
using Registration = Registry::Registration;

}  // namespace clvet::cuda
