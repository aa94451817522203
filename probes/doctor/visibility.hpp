// Step 6: devices that work, but that many programs do not ask for.
#pragma once

#include <vector>

#include "probes/doctor/setup.hpp"

namespace clvet {

/// `device-easily-missed`. `platforms` are in the order in which programs get them.
std::vector<Diagnosis> judge_visibility(const Setup& setup, const std::vector<DeviceOfIcd>& devices,
                                        const std::vector<Platform>& platforms);

}  // namespace clvet
