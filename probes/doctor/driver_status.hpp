// The findings that follow from listing alone.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "probes/report/finding_codes.hpp"

namespace clvet {

/// Whether a program that loads such a driver dies or hangs, and does not just go on without it.
bool ends_programs(IcdStatus status);

/// For a probe that crashed, hung or exited.
Code code_of_loss(IcdStatus how);

/// An error for a driver that crashed, hung or exited, and a note for one that has no device.
std::optional<Finding> status_finding(const Icd& icd);
/// For commands that do not run the doctor, which is then the fix.
std::vector<Finding> status_findings(const std::vector<Icd>& icds);

Finding want_of_memory(const std::string& subject, const std::string& message);

/// The end of what a driver printed, as evidence.
std::string last_words(const std::string& output);

}  // namespace clvet
