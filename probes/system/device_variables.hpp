// The variables that decide which devices there are. A command that is run again needs them too.
#pragma once

#include <map>
#include <string>

#include "probes/report/report.hpp"
#include "probes/system/environment.hpp"

namespace clvet {

/// Those that are set, of the loader and of every driver.
std::map<std::string, std::string> device_variables(const Environment& environment);

/// Those that are set and bear on this ICD, which has been listed.
std::map<std::string, std::string> device_variables(const Environment& environment, const Icd& icd);

}  // namespace clvet
