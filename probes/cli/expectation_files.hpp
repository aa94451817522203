// `--expect` and `--write-expect`: the files of expectations that a run reads and writes.
#pragma once

#include <string>
#include <vector>

#include "probes/cli/invocation.hpp"
#include "probes/report/expectations.hpp"

namespace clvet {

/// The name that stands for the files that ship with clvet.
inline constexpr const char* known_defects = "known";

/// Throws UsageError for a file that cannot be read or has a bad line.
Expectations read_expectations(const std::vector<std::string>& names);

/// Writes the report's failures, unless the run was cut short or had no device.
void write_expectations(Invocation& invocation, const std::string& path);

}  // namespace clvet
