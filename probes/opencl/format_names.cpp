#include "probes/opencl/format_names.hpp"

#include <array>

namespace clvet::opencl {
namespace {

constexpr auto channel_orders = std::to_array<Constant>({
    CLVET_NAMED(CL_R),         CLVET_NAMED(CL_A),
    CLVET_NAMED(CL_RG),        CLVET_NAMED(CL_RA),
    CLVET_NAMED(CL_RGB),       CLVET_NAMED(CL_RGBA),
    CLVET_NAMED(CL_BGRA),      CLVET_NAMED(CL_ARGB),
    CLVET_NAMED(CL_INTENSITY), CLVET_NAMED(CL_LUMINANCE),
    CLVET_NAMED(CL_Rx),        CLVET_NAMED(CL_RGx),
    CLVET_NAMED(CL_RGBx),      CLVET_NAMED(CL_DEPTH),
    CLVET_NAMED(CL_sRGB),      CLVET_NAMED(CL_sRGBx),
    CLVET_NAMED(CL_sRGBA),     CLVET_NAMED(CL_sBGRA),
    CLVET_NAMED(CL_ABGR),      {"CL_DEPTH_STENCIL", 0x10be},
    {"CL_YUYV_INTEL", 0x4076}, {"CL_UYVY_INTEL", 0x4077},
    {"CL_YVYU_INTEL", 0x4078}, {"CL_VYUY_INTEL", 0x4079},
    {"CL_NV21_IMG", 0x40d0},   {"CL_YV12_IMG", 0x40d1},
    {"CL_NV12_INTEL", 0x410e},
});

constexpr auto channel_types = std::to_array<Constant>({
    CLVET_NAMED(CL_SNORM_INT8),
    CLVET_NAMED(CL_SNORM_INT16),
    CLVET_NAMED(CL_UNORM_INT8),
    CLVET_NAMED(CL_UNORM_INT16),
    CLVET_NAMED(CL_UNORM_SHORT_565),
    CLVET_NAMED(CL_UNORM_SHORT_555),
    CLVET_NAMED(CL_UNORM_INT_101010),
    CLVET_NAMED(CL_SIGNED_INT8),
    CLVET_NAMED(CL_SIGNED_INT16),
    CLVET_NAMED(CL_SIGNED_INT32),
    CLVET_NAMED(CL_UNSIGNED_INT8),
    CLVET_NAMED(CL_UNSIGNED_INT16),
    CLVET_NAMED(CL_UNSIGNED_INT32),
    CLVET_NAMED(CL_HALF_FLOAT),
    CLVET_NAMED(CL_FLOAT),
    CLVET_NAMED(CL_UNORM_INT_101010_2),
    {"CL_UNORM_INT24", 0x10df},
    {"CL_UNSIGNED_INT_RAW10_EXT", 0x10e3},
    {"CL_UNSIGNED_INT_RAW12_EXT", 0x10e4},
    {"CL_UNORM_INT_2_101010_EXT", 0x10e5},
});

}  // namespace

PropertyValue format_names(Answer answer) {
  std::vector<std::string> names;
  for (const cl_image_format& format : elements_in<cl_image_format>(answer)) {
    names.push_back(name_in(channel_orders, format.image_channel_order) + '/' +
                    name_in(channel_types, format.image_channel_data_type));
  }
  return names;
}

}  // namespace clvet::opencl
