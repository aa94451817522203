// How a device's properties, extensions and image formats changed.
#pragma once

#include <vector>

#include "probes/verdict/difference.hpp"

namespace clvet {

std::vector<Delta> property_changes(const DeviceOfIcd& before, const DeviceOfIcd& after);

}  // namespace clvet
