#include "probes/opencl/chip.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace clvet::opencl {
namespace {

std::string address_on_pci(const Device& device) {
  constexpr cl_device_info bus_info_khr = 0x410f;
  constexpr cl_device_info topology_amd = 0x4037;
  if (device.has_extension("cl_khr_pci_bus_info")) {
    const auto [domain, bus, slot, function] = device.query<std::array<cl_uint, 4>>(bus_info_khr);
    return fmt::format("{:04x}:{:02x}:{:02x}.{:x}", domain, bus, slot, function);
  }
  if (!device.has_extension("cl_amd_device_attribute_query")) return "";
  const auto topology = device.query<std::array<std::uint8_t, 24>>(topology_amd);
  return fmt::format("0000:{:02x}:{:02x}.{:x}", topology[21], topology[22], topology[23]);
}

}  // namespace

monitor::Chip chip_of(const Device& device) {
  monitor::Chip chip{
      .is_cpu = (device.query<cl_device_type>(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0,
      .is_nvidia = device.is_nvidia(),
      .units = device.query<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS)};
  if (chip.is_cpu) return chip;
  // The query is deprecated, so a driver may refuse it.
  cl_bool unified = CL_FALSE;
  static_cast<void>(device.api().clGetDeviceInfo.status(device.id(), CL_DEVICE_HOST_UNIFIED_MEMORY,
                                                        sizeof unified, out(unified), nullptr));
  chip.is_integrated = unified != CL_FALSE;
  chip.address = address_on_pci(device);
  if (device.has_extension("cl_intel_device_attribute_query") &&
      device.has_extension("cl_intel_required_subgroup_size")) {
    constexpr cl_device_info sub_group_sizes_intel = 0x4108;
    const auto sizes = device.query_list<std::size_t>(sub_group_sizes_intel);
    chip.intel = {sizes.empty() ? 0 : static_cast<std::uint32_t>(std::ranges::min(sizes)),
                  chip.units, device.query<cl_uint>(CL_DEVICE_MAX_CLOCK_FREQUENCY)};
  }
  return chip;
}

}  // namespace clvet::opencl
