// The names of image formats, those of extensions included.
#pragma once

#include "probes/opencl/decoding.hpp"

namespace clvet::opencl {

/// `CL_RGBA/CL_FLOAT` and the like, for each cl_image_format.
PropertyValue format_names(Answer answer);

}  // namespace clvet::opencl
