// The drivers that are often installed without being registered, and where they are then.
#pragma once

#include <string>
#include <vector>

#include "probes/report/report.hpp"
#include "probes/system/environment.hpp"
#include "probes/system/loader_rules.hpp"

namespace clvet {

/// The ICDs of well-known drivers and of an active conda environment that `registered` lacks, each
/// with an id of its own and the status `unregistered`. None when OCL_ICD_VENDORS is set.
std::vector<Icd> unregistered_icds(const std::vector<Icd>& registered, const LoaderRules& rules,
                                   const Environment& environment);

/// The id of the well-known driver whose library has this name; empty if there is none.
std::string known_driver_id(const std::string& library);

/// The Debian package that installs and registers a library of this name; empty if none is known.
std::string package_providing(const std::string& library);

}  // namespace clvet
