// Step 4: drivers that work alone, but not in one process as programs load them.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "probes/doctor/lab.hpp"
#include "probes/doctor/suspects.hpp"

namespace clvet {

using IcdSet = std::vector<const Icd*>;

/// ICDs that list together as they do alone.
struct Company {
  /// In the order in which the loader opens them.
  IcdSet icds;
  /// In the order in which programs get them.
  std::vector<Platform> platforms;
  /// Why other ICDs were left out.
  std::vector<Diagnosis> conflicts;
};

/// Of the ICDs that work alone, those that also work together.
Company form_company(const Surroundings& around, const Lab& lab);

Experiment registering_only(const IcdSet& icds, Scope scope);

/// `drivers-conflict`, whose fix is to disable `spared`, one of the culprits.
Finding conflict_finding(const IcdSet& culprits, const Icd& spared, const std::string& symptom,
                         const std::string& output, const LibrarySearch& search);

}  // namespace clvet
