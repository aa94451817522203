// Rusticl on a machine with an AMD and an Intel GPU, from a Mesa that enables radeonsi by itself.
// As there, RUSTICL_ENABLE replaces that list. The devices have no compiler.
#include <array>
#include <cstdlib>
#include <cstring>

#include "suites/opencl/calls/cl.hpp"

#include <CL/cl_icd.h>

namespace {

struct Object {
  const cl_icd_dispatch* dispatch;
  const char* name;
  cl_uint vendor;
};
cl_icd_dispatch table;
Object platform{&table, "rusticl", 0};
std::array<Object, 2> gpus{{{&table, "radeonsi", 0x1002}, {&table, "iris", 0x8086}}};

cl_int answer(const void* value, std::size_t size, void* place, std::size_t* size_returned) {
  if (place != nullptr) std::memcpy(place, value, size);
  if (size_returned != nullptr) *size_returned = size;
  return CL_SUCCESS;
}

cl_int CL_API_CALL platform_info(cl_platform_id, cl_platform_info name, std::size_t, void* value,
                                 std::size_t* size) {
  const char* text = name == CL_PLATFORM_EXTENSIONS ? "cl_khr_icd" : platform.name;
  if (name == CL_PLATFORM_VERSION) text = "OpenCL 1.2 stand-in";
  return answer(text, std::strlen(text) + 1, value, size);
}

cl_int CL_API_CALL device_info(cl_device_id id, cl_device_info name, std::size_t, void* value,
                               std::size_t* size) {
  const Object& gpu = *reinterpret_cast<const Object*>(id);
  const cl_device_type type = CL_DEVICE_TYPE_GPU;
  const cl_bool no = CL_FALSE;
  if (name == CL_DEVICE_TYPE) return answer(&type, sizeof type, value, size);
  if (name == CL_DEVICE_VENDOR_ID) return answer(&gpu.vendor, sizeof gpu.vendor, value, size);
  if (name == CL_DEVICE_COMPILER_AVAILABLE) return answer(&no, sizeof no, value, size);
  if (name == CL_DEVICE_NAME) return answer(gpu.name, std::strlen(gpu.name) + 1, value, size);
  return CL_INVALID_VALUE;
}

cl_int CL_API_CALL device_ids(cl_platform_id, cl_device_type types, cl_uint room,
                              cl_device_id* devices, cl_uint* count) {
  const char* enabled = std::getenv("RUSTICL_ENABLE");
  cl_uint found = 0;
  for (Object& gpu : gpus) {
    if (std::strstr(enabled != nullptr ? enabled : "radeonsi", gpu.name) == nullptr) continue;
    if (found < room) devices[found] = reinterpret_cast<cl_device_id>(&gpu);
    ++found;
  }
  if (found == 0 || (types & CL_DEVICE_TYPE_GPU) == 0) return CL_DEVICE_NOT_FOUND;
  if (count != nullptr) *count = found;
  return CL_SUCCESS;
}

cl_int CL_API_CALL platform_ids(cl_uint, cl_platform_id* platforms, cl_uint* count) {
  table.clGetPlatformInfo = platform_info;
  table.clGetDeviceIDs = device_ids;
  table.clGetDeviceInfo = device_info;
  if (platforms != nullptr) platforms[0] = reinterpret_cast<cl_platform_id>(&platform);
  if (count != nullptr) *count = 1;
  return CL_SUCCESS;
}

}  // namespace

extern "C" void* CL_API_CALL clGetExtensionFunctionAddress(const char* name) {
  if (std::strcmp(name, "clGetPlatformInfo") == 0) return reinterpret_cast<void*>(platform_info);
  const bool lists = std::strcmp(name, "clIcdGetPlatformIDsKHR") == 0;
  return lists ? reinterpret_cast<void*>(platform_ids) : nullptr;
}
