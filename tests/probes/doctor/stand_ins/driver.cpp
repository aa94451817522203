// The least that a loader takes for a driver: one platform, with one device that has no compiler.
// It reads its own file's name: `gpu`, `empty` or `absent` in it changes what it offers, and
// `jealous` makes it abort in a process that has loaded pocl. STAND_IN_HIDE hides the device too.
// `grumbling` prints as it starts. Loaders object to `shy`, which hides clGetPlatformInfo, to
// `bare`, which lacks cl_khr_icd, and to `nameless`, which has no suffix. `tagged` is of
// cl_khr_icd 2.0. With STANDS_ALONE it exports the API itself, as a vendor's libOpenCL.so.1 does.
#include <dlfcn.h>
#include <link.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "suites/opencl/calls/cl.hpp"

#include <CL/cl_icd.h>

#ifdef NEXT
extern "C" int NEXT();
#endif

namespace {

struct Object {
  const cl_icd_dispatch* dispatch;
  void* dispatch_data = nullptr;
};
cl_icd_dispatch table;
Object platform{&table};
Object device{&table};

const char* own_name() {
  Dl_info self{};
  dladdr(&table, &self);
  return std::strrchr(self.dli_fname, '/') + 1;
}

bool is_named(const char* word) { return std::strstr(own_name(), word) != nullptr; }

cl_device_type own_type() { return is_named("gpu") ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU; }

cl_int answer(const void* value, std::size_t size, void* place, std::size_t* size_returned) {
  if (place != nullptr) std::memcpy(place, value, size);
  if (size_returned != nullptr) *size_returned = size;
  return CL_SUCCESS;
}

cl_int CL_API_CALL platform_info(cl_platform_id, cl_platform_info name, std::size_t, void* value,
                                 std::size_t* size) {
  if (name == CL_PLATFORM_ICD_SUFFIX_KHR && is_named("nameless")) return CL_INVALID_VALUE;
  const char* text =
      name == CL_PLATFORM_EXTENSIONS && !is_named("bare") ? "cl_khr_icd" : own_name();
  if (name == CL_PLATFORM_VERSION) text = "OpenCL 1.2 stand-in";
  return answer(text, std::strlen(text) + 1, value, size);
}

cl_int CL_API_CALL device_info(cl_device_id, cl_device_info name, std::size_t, void* value,
                               std::size_t* size) {
  const cl_device_type type = own_type();
  const cl_bool no = CL_FALSE;
  if (name == CL_DEVICE_TYPE) return answer(&type, sizeof type, value, size);
  if (name == CL_DEVICE_COMPILER_AVAILABLE) return answer(&no, sizeof no, value, size);
  if (name == CL_DEVICE_NAME) return answer(own_name(), std::strlen(own_name()) + 1, value, size);
  return CL_INVALID_VALUE;
}

int is_pocl(dl_phdr_info* library, std::size_t, void*) {
  return std::strstr(library->dlpi_name, "libpocl") != nullptr ? 1 : 0;
}

cl_int CL_API_CALL device_ids(cl_platform_id, cl_device_type types, cl_uint, cl_device_id* devices,
                              cl_uint* count) {
  if (is_named("jealous") && dl_iterate_phdr(is_pocl, nullptr) != 0) std::abort();
  if (is_named("empty") || std::getenv("STAND_IN_HIDE") != nullptr || (types & own_type()) == 0) {
    return CL_DEVICE_NOT_FOUND;
  }
  if (devices != nullptr) devices[0] = reinterpret_cast<cl_device_id>(&device);
  if (count != nullptr) *count = 1;
  return CL_SUCCESS;
}

cl_int CL_API_CALL platform_ids(cl_uint, cl_platform_id* platforms, cl_uint* count) {
#ifdef NEXT
  NEXT();
#endif
  // As Intel's GPU driver answers on a machine with no GPU.
  if (is_named("absent")) return CL_OUT_OF_HOST_MEMORY;
  if (is_named("grumbling") && table.clGetPlatformInfo == nullptr) {
    std::fputs("stand-in, release 1\nWarning: the firmware is old\n", stderr);
  }
  if (is_named("tagged")) {
    const auto tag =
        static_cast<std::uintptr_t>(sizeof(void*) == 4 ? 0x434c3331 : 0x4f50454e434c3331);
    std::memcpy(&table.clGetPlatformIDs, &tag, sizeof tag);
    std::memcpy(&table.clUnloadCompiler, &tag, sizeof tag);
  } else {
    table.clGetPlatformInfo = platform_info;
    table.clGetDeviceIDs = device_ids;
    table.clGetDeviceInfo = device_info;
  }
  if (platforms != nullptr) platforms[0] = reinterpret_cast<cl_platform_id>(&platform);
  if (count != nullptr) *count = 1;
  return CL_SUCCESS;
}

void* CL_API_CALL address_for_platform(cl_platform_id, const char* name) {
  if (std::strcmp(name, "clGetPlatformInfo") == 0) return reinterpret_cast<void*>(platform_info);
  if (std::strcmp(name, "clGetDeviceIDs") == 0) return reinterpret_cast<void*>(device_ids);
  return std::strcmp(name, "clGetDeviceInfo") == 0 ? reinterpret_cast<void*>(device_info) : nullptr;
}

cl_int CL_API_CALL set_dispatch_data(cl_platform_id, void* data) {
  platform.dispatch_data = device.dispatch_data = data;
  return CL_SUCCESS;
}

}  // namespace

extern "C" void* CL_API_CALL clGetExtensionFunctionAddress(const char* name) {
  const auto is = [name](const char* known) { return std::strcmp(name, known) == 0; };
  if (is("clGetPlatformInfo") && !is_named("shy")) return reinterpret_cast<void*>(platform_info);
  if (is("clIcdGetFunctionAddressForPlatformKHR"))
    return reinterpret_cast<void*>(address_for_platform);
  if (is("clIcdSetPlatformDispatchDataKHR")) return reinterpret_cast<void*>(set_dispatch_data);
  return is("clIcdGetPlatformIDsKHR") ? reinterpret_cast<void*>(platform_ids) : nullptr;
}

#ifdef STANDS_ALONE
cl_int CL_API_CALL clGetPlatformIDs(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
  return platform_ids(room, platforms, count);
}
cl_int CL_API_CALL clGetPlatformInfo(cl_platform_id id, cl_platform_info name, std::size_t room,
                                     void* value, std::size_t* size) {
  return platform_info(id, name, room, value, size);
}
cl_int CL_API_CALL clGetDeviceIDs(cl_platform_id id, cl_device_type types, cl_uint room,
                                  cl_device_id* devices, cl_uint* count) {
  return device_ids(id, types, room, devices, count);
}
cl_int CL_API_CALL clGetDeviceInfo(cl_device_id id, cl_device_info name, std::size_t room,
                                   void* value, std::size_t* size) {
  return device_info(id, name, room, value, size);
}
#endif
