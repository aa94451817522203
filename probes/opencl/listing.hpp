// Lists a driver's platforms and devices with their properties.
#pragma once

#include "probes/protocol/runner_link.hpp"

namespace clvet::opencl {

/// Loads the link's driver, and replies with a Listing that is whole, perhaps after one that is
/// not.
void list_devices(const RunnerLink& link, const ListDevices& request);

}  // namespace clvet::opencl
