// OpenCL's status codes as text.
#pragma once

#include <string>

#include "suites/opencl/calls/cl.hpp"

namespace clvet::opencl {

/// Such as `CL_INVALID_VALUE (-30)`, or `status -9999` for a vendor's own.
std::string status_text(cl_int status);

}  // namespace clvet::opencl
