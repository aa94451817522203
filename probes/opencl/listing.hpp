// Lists a driver's platforms and devices with their properties.
#pragma once

#include "probes/opencl/containment.hpp"
#include "probes/opencl/driver.hpp"
#include "probes/protocol/runner_link.hpp"

namespace clvet::opencl {

struct DeviceList {
  std::vector<cl_device_id> ids;
  std::optional<QueryError> error;
};

/// The devices that a listing numbers for the platform with this index: none if it cannot say.
DeviceList device_list(const Driver& driver, std::size_t platform, const Containment& containment);

/// Loads the link's driver, and replies with a Listing that is whole, perhaps after some that
/// are not.
void list_devices(const RunnerLink& link, const ListDevices& request);

}  // namespace clvet::opencl
