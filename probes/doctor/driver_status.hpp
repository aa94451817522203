// The findings that follow from listing alone.
#pragma once

#include <vector>

#include "probes/report/report.hpp"

namespace clvet {

/// An error for each driver that crashed, hung or exited, and a note for each that has no device.
std::vector<Finding> status_findings(const std::vector<Icd>& icds);

}  // namespace clvet
