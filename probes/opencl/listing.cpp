#include "probes/opencl/listing.hpp"

#include <array>
#include <functional>
#include <utility>

#include "probes/opencl/driver.hpp"
#include "suites/opencl/query.hpp"

namespace clvet::opencl {
namespace {

std::vector<std::string> type_names(cl_device_type bits) {
  constexpr std::array<std::pair<cl_device_type, const char*>, 4> types{
      {{CL_DEVICE_TYPE_CPU, "cpu"},
       {CL_DEVICE_TYPE_GPU, "gpu"},
       {CL_DEVICE_TYPE_ACCELERATOR, "accelerator"},
       {CL_DEVICE_TYPE_CUSTOM, "custom"}}};
  std::vector<std::string> names;
  for (const auto& [bit, name] : types) {
    if ((bits & bit) != 0) names.emplace_back(name);
  }
  return names;
}

}  // namespace

void list_devices(const RunnerLink& link, const ListDevices& /*request*/) {
  Listing listing;
  try {
    const Driver driver(link.library(), link.note());
    listing.library_path = driver.library_path();
    listing.direct = driver.direct();
    Api& api = driver.api();
    for (cl_platform_id id : driver.platforms()) {
      Platform& platform = listing.platforms.emplace_back();
      platform.name = query_text(api.clGetPlatformInfo, id, CL_PLATFORM_NAME);
      for (cl_device_id device : driver.devices_of(id)) {
        platform.devices.push_back({.name = query_text(api.clGetDeviceInfo, device, CL_DEVICE_NAME),
                                    .types = type_names(query<cl_device_type>(
                                        api.clGetDeviceInfo, device, CL_DEVICE_TYPE))});
      }
    }
  } catch (const std::runtime_error& error) {
    listing.status = IcdStatus::unloadable;
    listing.message = error.what();
  }
  link.reply(listing);
}

}  // namespace clvet::opencl
