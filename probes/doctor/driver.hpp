// Steps 3 and 4 for one ICD: why it cannot be loaded, dies, or offers no device.
#pragma once

#include <optional>

#include "probes/doctor/lab.hpp"
#include "probes/doctor/suspects.hpp"

namespace clvet {

struct DriverExamination {
  std::optional<Diagnosis> diagnosis;
  /// What it offers once it is cured, if a cure was found.
  std::optional<Icd> cured;
  /// The cure, if it is only that the driver must be told to offer devices that users would miss.
  EnvironmentChanges enabling;
};

DriverExamination examine_driver(const Icd& icd, const Surroundings& around, const Lab& lab);

}  // namespace clvet
