// The saved reports and journals that the user names.
#pragma once

#include <string>

#include "probes/report/report.hpp"

namespace clvet {

/// The path, or `standard input` for `-`.
std::string input_name(const std::string& path);

/// A file, a pipe, or stdin for `-`. Throws UsageError if it cannot be read or is too large.
std::string read_input(const std::string& path);

/// Throws UsageError, which names the file and the cause.
Report read_report(const std::string& path);

}  // namespace clvet
