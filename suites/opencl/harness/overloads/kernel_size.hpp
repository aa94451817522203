// Which devices cannot be given many cases in one kernel.
#pragma once

#include <string>

#include "suites/opencl/calls/device.hpp"

namespace clvet::opencl::overloads {

/// Mesa's llvmpipe compiles in a time that grows far faster than a kernel's loads and stores: two
/// seconds for one case, and minutes for seven.
inline bool needs_small_kernels(const Device& device) {
  return device.query_text(CL_DEVICE_NAME).find("llvmpipe") != std::string::npos;
}

}  // namespace clvet::opencl::overloads
