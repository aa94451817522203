// What tells a program or a library from another that reports the same version.
#pragma once

#include <string>

#include "probes/report/report.hpp"

namespace clvet {

/// The file's GNU build id, or else a digest of it, and its size. Empty if it cannot be read.
std::string build_of(const std::string& path);

/// Sets the build of each ICD that has a device, and that of clvet with the probes that they use.
void note_builds(Report& report);

}  // namespace clvet
