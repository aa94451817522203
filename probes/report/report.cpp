#include "probes/report/report.hpp"

namespace clvet {

std::vector<DeviceOfIcd> devices_of(const Icd& icd) {
  std::vector<DeviceOfIcd> devices;
  for (const Platform& platform : icd.platforms) {
    for (const ListedDevice& device : platform.devices)
      devices.push_back({&icd, &platform, &device});
  }
  return devices;
}

std::vector<DeviceOfIcd> devices_of(const std::vector<Icd>& icds) {
  std::vector<DeviceOfIcd> devices;
  for (const Icd& icd : icds) {
    for (const DeviceOfIcd& device : devices_of(icd)) devices.push_back(device);
  }
  return devices;
}

std::string title_of(const ListedDevice& device) { return device.id + " (" + device.name + ")"; }

std::string driver_version_of(const DeviceOfIcd& listed) {
  if (listed.icd->api == "opencl") return listed.device->properties.text("CL_DRIVER_VERSION");
  const std::string release = listed.platform->properties.text("CUDA_DRIVER_RELEASE");
  return release.empty() ? listed.platform->properties.text("CUDA_DRIVER_VERSION") : release;
}

std::uint64_t compute_capability(const ListedDevice& device) {
  const Properties& all = device.properties;
  const auto* major = all.find<std::uint64_t>("CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR");
  const auto* minor = all.find<std::uint64_t>("CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR");
  return major != nullptr && minor != nullptr ? 10 * *major + *minor : 0;
}

bool is_broken(IcdStatus status) {
  return status != IcdStatus::ok && status != IcdStatus::empty && status != IcdStatus::unregistered;
}

bool is_failure(Outcome outcome) { return outcome != Outcome::pass && outcome != Outcome::skip; }

bool is_known_failure(const Result& result) {
  return is_failure(result.outcome) && !result.reason.empty();
}

}  // namespace clvet
