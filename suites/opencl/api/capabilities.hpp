// Optional capabilities, each by the one query that OpenCL API, "OpenCL 3.0 Backwards
// Compatibility", names for it. Cases hold all else that a device says to these.
#pragma once

#include "suites/opencl/calls/device.hpp"

namespace clvet::opencl::host_api {

using Capability = bool (*)(const Device&);

inline bool is_custom(const Device& device) {
  return device.query<cl_device_type>(CL_DEVICE_TYPE) == CL_DEVICE_TYPE_CUSTOM;
}

inline bool has_images(const Device& device) {
  return device.query<cl_bool>(CL_DEVICE_IMAGE_SUPPORT) != CL_FALSE;
}

inline bool has_doubles(const Device& device) {
  if (device.version() < Version{1, 2}) return device.has_extension("cl_khr_fp64");
  return device.query<cl_device_fp_config>(CL_DEVICE_DOUBLE_FP_CONFIG) != 0;
}

inline bool has_halves(const Device& device) { return device.has_extension("cl_khr_fp16"); }

/// What OpenCL 2.x requires, and 3.0 offers where a query is not zero. An answer of the wrong size
/// is read too: it fails the query's own case, and need not fail all that depend on it.
template <cl_device_info Name>
bool has_since_2(const Device& device) {
  if (device.version() < Version{3, 0}) return device.version() >= Version{2, 0};
  const Bytes answer = device.query_list<std::uint8_t>(Name);
  return answer != Bytes(answer.size());
}

inline constexpr Capability has_pipes = has_since_2<CL_DEVICE_PIPE_SUPPORT>;
inline constexpr Capability has_svm = has_since_2<CL_DEVICE_SVM_CAPABILITIES>;
inline constexpr Capability has_device_queues = has_since_2<CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES>;
inline constexpr Capability has_global_variables = has_since_2<CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE>;

inline bool has_read_write_images(const Device& device) {
  return has_images(device) && has_since_2<CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS>(device);
}

inline bool has_images_from_buffers(const Device& device) {
  return device.has_extension("cl_khr_image2d_from_buffer") ||
         (has_images(device) && device.version().major_number == 2);
}

inline bool has_sub_groups(const Device& device) {
  return device.version() >= Version{2, 1} &&
         device.query<cl_uint>(CL_DEVICE_MAX_NUM_SUB_GROUPS) != 0;
}

inline bool has_il(const Device& device) {
  return device.version() >= Version{2, 1} && !device.query_text(CL_DEVICE_IL_VERSION).empty();
}

inline bool has_host_timer(const Device& device) {
  return device.version() >= Version{2, 1} &&
         query<cl_ulong>(device.api().clGetPlatformInfo, device.platform(),
                         CL_PLATFORM_HOST_TIMER_RESOLUTION) != 0;
}

inline bool has_partition(const Device& device, cl_device_partition_property scheme) {
  if (device.version() < Version{1, 2}) return false;
  for (const auto listed :
       device.query_list<cl_device_partition_property>(CL_DEVICE_PARTITION_PROPERTIES)) {
    if (listed == scheme) return device.query<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS) > 1;
  }
  return false;
}

}  // namespace clvet::opencl::host_api
