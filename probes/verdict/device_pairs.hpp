// Which device of one report is which of another, though names and ids change between versions.
#pragma once

#include <optional>
#include <vector>

#include "probes/report/report.hpp"

namespace clvet {

/// One side is empty for a device that came or went.
struct DevicePair {
  std::optional<DeviceOfIcd> before;
  std::optional<DeviceOfIcd> after;
};

/// In the order of the first report, with the devices that only the second has at the end.
std::vector<DevicePair> pair_devices(const Report& before, const Report& after);

}  // namespace clvet
