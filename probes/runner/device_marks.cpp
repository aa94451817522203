#include "probes/runner/device_marks.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace clvet {

std::vector<std::string> marks_of(const std::vector<Platform>& platforms) {
  std::vector<std::string> marks;
  for (const Platform& platform : platforms) {
    for (const ListedDevice& device : platform.devices) {
      std::string& mark = marks.emplace_back(platform.name + '\n' + device.name);
      for (const char* name : {"CL_DEVICE_UUID_KHR", "CL_DEVICE_PCI_BUS_INFO_KHR", "CU_DEVICE_UUID",
                               "CU_DEVICE_PCI_BUS_ID"}) {
        mark += '\n' + device.properties.text(name);
      }
      for (const char* name :
           {"CL_DEVICE_PCI_DOMAIN_ID_NV", "CL_DEVICE_PCI_BUS_ID_NV", "CL_DEVICE_PCI_SLOT_ID_NV"}) {
        const auto* number = device.properties.find<std::uint64_t>(name);
        if (number != nullptr) mark += fmt::format("\n{}", *number);
      }
    }
  }
  return marks;
}

std::optional<std::uint32_t> find_again(const std::vector<std::string>& before, std::size_t index,
                                        const std::vector<std::string>& now) {
  const std::string& mark = before.at(index);
  if (std::ranges::count(before, mark) != std::ranges::count(now, mark)) return std::nullopt;
  auto earlier_twins =
      std::count(before.begin(), before.begin() + static_cast<std::ptrdiff_t>(index), mark);
  std::uint32_t place = 0;
  while (now[place] != mark || earlier_twins-- > 0) ++place;
  return place;
}

}  // namespace clvet
