#include "probes/opencl/driver.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "suites/framework/expect.hpp"

namespace clvet::opencl {
namespace {

/// A larger count is a driver's mistake.
constexpr cl_uint most_objects = 4096;

/// Lists objects with a call that gives first their count and then their handles.
template <typename Handle, typename Lister, typename... Subject>
std::vector<Handle> list_with(const Lister& lister, cl_int none, const Subject&... subject) {
  cl_uint count = 0;
  try {
    lister(subject..., 0, nullptr, out(count));
  } catch (const CallFailure& failure) {
    if (failure.status != none) throw;
    count = 0;
  }
  std::vector<Handle> handles(std::min(count, most_objects));
  if (count != 0) lister(subject..., static_cast<cl_uint>(handles.size()), out(handles), nullptr);
  std::erase(handles, nullptr);
  return handles;
}

template <typename T>
bool holds(const std::vector<T>& all, T wanted) {
  return std::find(all.begin(), all.end(), wanted) != all.end();
}

[[noreturn]] void refuse(const std::string& why) {
  throw Unloadable(std::string(not_an_icd) + ": " + why);
}

std::vector<cl_platform_id> own_platforms(void* library, Api& api) {
  constexpr const char* entry = "clIcdGetPlatformIDsKHR";
  const Function<decltype(&::clGetExtensionFunctionAddress)> address_of(
      api.watch, "clGetExtensionFunctionAddress", dlsym(library, "clGetExtensionFunctionAddress"));
  if (!address_of.available()) refuse("it has no clGetExtensionFunctionAddress");
  void* address = address_of(text(entry));
  const Function<clIcdGetPlatformIDsKHR_fn> lister(
      api.watch, entry, address != nullptr ? address : dlsym(library, entry));
  if (!lister.available()) refuse("it has no " + std::string(entry));
  return list_with<cl_platform_id>(lister, CL_PLATFORM_NOT_FOUND_KHR);
}

/// Every object of an ICD starts with a pointer to its table of entry points.
Api::Resolve dispatch_of(cl_platform_id platform) {
  return
      [table = *reinterpret_cast<const char* const*>(platform)](const char*, std::size_t offset) {
        void* address = nullptr;
        std::memcpy(&address, table + offset, sizeof address);
        return address;
      };
}

}  // namespace

Driver::Driver(const std::string& library, CallNote& note, Scope scope) {
  const SystemLoader loader(note);
  if (!loader.found()) throw Unloadable("there is no ICD loader: " + loader.error());
  api_ = std::make_unique<Api>(
      note, [&loader](const char* name, std::size_t) { return loader.symbol(name); });
  library_path_ = loader.path();

  const bool restricted = scope == Scope::alone && loader.restrict_to(library);
  if (restricted || scope != Scope::alone) {
    platforms_ = list_with<cl_platform_id>(api_->clGetPlatformIDs, CL_PLATFORM_NOT_FOUND_KHR);
  }
  if (scope == Scope::default_platform && !platforms_.empty()) platforms_ = {nullptr};
  if (scope == Scope::alone || scope == Scope::accompanied) {
    keep_own_platforms(library, loader.rules(), restricted);
  }
}

// Loaders drop a driver in silence, and may offer others' platforms too. The library itself tells
// why it was dropped, and which platforms are its own.
void Driver::keep_own_platforms(const std::string& library, const LoaderRules& rules,
                                bool restricted) {
  CallNote& note = api_->watch.note;
  std::string error;
  void* handle = open_library(library, rules.is_ocl_icd ? RTLD_LAZY : RTLD_NOW, note, error);
  if (handle == nullptr) throw Unloadable(error);
  library_path_ = path_of_library(handle);

  const std::vector<cl_platform_id> offered = std::exchange(platforms_, {});
  std::vector<cl_platform_id> own;
  try {
    own = own_platforms(handle, *api_);
  } catch (const CallFailure& failure) {
    // To a loader any error means no platform, and Intel's says CL_OUT_OF_HOST_MEMORY for no GPU.
    remark_ = std::string("no platform: ") + failure.what();
  }
  for (cl_platform_id platform : own) {
    if (holds(offered, platform)) platforms_.push_back(platform);
  }
  if (own.empty() || !platforms_.empty()) return;
  if (restricted && offered.empty() && rules.is_ocl_icd) {
    refuse("the loader rejects its platform, which must offer cl_khr_icd");
  }
  direct_ = true;
  platforms_ = own;
  api_ = std::make_unique<Api>(note, dispatch_of(own.front()));
}

std::vector<cl_device_id> Driver::devices_of(cl_platform_id platform, cl_device_type types) const {
  return list_with<cl_device_id>(api_->clGetDeviceIDs, CL_DEVICE_NOT_FOUND, platform, types);
}

std::vector<cl_device_id> Driver::devices_of(cl_platform_id platform) const {
  std::vector<cl_device_id> devices = devices_of(platform, CL_DEVICE_TYPE_ALL);
  // OpenCL API, "Querying Devices": CL_DEVICE_TYPE_ALL leaves out custom devices.
  try {
    for (cl_device_id device : devices_of(platform, CL_DEVICE_TYPE_CUSTOM)) {
      if (!holds(devices, device)) devices.push_back(device);
    }
  } catch (const CallFailure&) {
    // Before OpenCL 1.2 there is no such type.
  }
  return devices;
}

}  // namespace clvet::opencl
