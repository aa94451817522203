#include "probes/cli/apis.hpp"

#include <fmt/core.h>

#include "probes/system/cuda_files.hpp"

namespace clvet {
namespace {

std::string uuid_of(const Properties& properties) {
  const std::string uuid =
      properties.text("CL_DEVICE_UUID_KHR") + properties.text("CU_DEVICE_UUID");
  return uuid.find_first_not_of("0-") == std::string::npos ? "" : uuid;
}

/// Such as `0000:65:00`: a GPU is function 0.
std::string pci_address_of(const Properties& properties) {
  const std::string text =
      properties.text("CL_DEVICE_PCI_BUS_INFO_KHR") + properties.text("CU_DEVICE_PCI_BUS_ID");
  unsigned domain = 0;
  unsigned bus = 0;
  unsigned slot = 0;
  if (std::sscanf(text.c_str(), "%8x:%2x:%2x", &domain, &bus, &slot) == 3) {
    return fmt::format("{:04x}:{:02x}:{:02x}", domain, bus, slot);
  }
  const auto* nv_domain = properties.find<std::uint64_t>("CL_DEVICE_PCI_DOMAIN_ID_NV");
  const auto* nv_bus = properties.find<std::uint64_t>("CL_DEVICE_PCI_BUS_ID_NV");
  const auto* nv_slot = properties.find<std::uint64_t>("CL_DEVICE_PCI_SLOT_ID_NV");
  if (nv_bus == nullptr || nv_slot == nullptr) return "";
  return fmt::format("{:04x}:{:02x}:{:02x}", nv_domain != nullptr ? *nv_domain : 0, *nv_bus,
                     *nv_slot >> 3U);
}

/// The parts of a partitioned GPU share an address, so that counts only where a UUID is missing.
bool is_same_hardware(const Properties& a, const Properties& b) {
  if (!uuid_of(a).empty() && !uuid_of(b).empty()) return uuid_of(a) == uuid_of(b);
  return !pci_address_of(a).empty() && pci_address_of(a) == pci_address_of(b);
}

std::vector<ListedDevice*> devices_in(std::vector<Icd>& icds, bool of_cuda) {
  std::vector<ListedDevice*> devices;
  for (Icd& icd : icds) {
    if (is_cuda(icd) != of_cuda) continue;
    for (Platform& platform : icd.platforms) {
      for (ListedDevice& device : platform.devices) devices.push_back(&device);
    }
  }
  return devices;
}

}  // namespace

std::optional<Icd> find_cuda_driver(Invocation& invocation) {
  if (!invocation.apis.contains(cuda_api) || !has_cuda_probe()) return std::nullopt;
  if (LibrarySearch(Environment::of_this_process()).find(cuda_library).file.path.empty()) {
    invocation.report.host.no_cuda =
        fmt::format("NVIDIA's driver ({}) is not installed", cuda_library);
    return std::nullopt;
  }
  return cuda_driver();
}

void link_same_hardware(std::vector<Icd>& icds) {
  for (ListedDevice* gpu : devices_in(icds, true)) {
    for (ListedDevice* other : devices_in(icds, false)) {
      if (!is_same_hardware(gpu->properties, other->properties)) continue;
      gpu->same_hardware.push_back(other->id);
      other->same_hardware.push_back(gpu->id);
    }
  }
}

}  // namespace clvet
