// What the listing of a driver that has devices still shows to be amiss.
#pragma once

#include <vector>

#include "probes/report/report.hpp"

namespace clvet {

/// A warning that it printed as it loaded, and a platform of it that the loader leaves out.
std::vector<Finding> judge_loading(const Icd& icd);

/// For each device that says that it is not available, or that it has no compiler.
std::vector<Finding> judge_readiness(const std::vector<DeviceOfIcd>& devices);

}  // namespace clvet
