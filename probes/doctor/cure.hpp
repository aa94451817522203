// Finds, by trying, the change to the environment that cures a driver, and blames what it changes.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "probes/doctor/lab.hpp"
#include "probes/doctor/suspects.hpp"

namespace clvet {

struct Cure {
  /// All are needed. The first is taken for the cause.
  std::vector<Change> changes;
  /// What appeared.
  std::string result;
};

/// Gives what appeared with these changes; empty if they did not help.
using Attempt = std::function<std::string(const EnvironmentChanges&)>;

/// After a hang each vain attempt costs a time limit, so only the sweeping ones are made. A cure
/// for a crash counts only if the crash comes back without it. One that hides no device is
/// preferred.
std::optional<Cure> find_cure(const Suspects& suspects, IcdStatus trouble, const Attempt& attempt,
                              const Lab& lab);

/// The finding that names the cause in place of the symptom, which becomes its evidence. `who` is
/// the id of the ICD or device that was cured.
Finding blame(const Finding& symptom, const std::string& who, const Cure& cure,
              const Environment& environment, const KernelCache& cache);

}  // namespace clvet
