// Step 2: what is registered twice, and what is not registered at all.
#pragma once

#include <string>
#include <vector>

#include "probes/doctor/apt.hpp"
#include "probes/doctor/setup.hpp"

namespace clvet {

/// `icd-duplicate`.
std::vector<Diagnosis> judge_duplicates(const Setup& setup);

/// `icd-unregistered`, for an ICD that is not in use.
Diagnosis judge_unregistered(const Setup& setup, const Icd& icd);

/// `no-icd`, or `icd-file-unreadable` for a folder that this user may not read.
Diagnosis judge_lack_of_icds(const Setup& setup, bool folder_denied, const Hardware& hardware = {},
                             const AskApt& ask = ask_apt);

}  // namespace clvet
