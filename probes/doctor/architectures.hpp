// One .icd file serves the programs of every architecture, but each needs a library of its own.
#pragma once

#include <string>
#include <vector>

#include "probes/doctor/setup.hpp"
#include "probes/system/architecture.hpp"

namespace clvet {

/// Each ICD that has no architecture yet, once for every installed one: `pocl`, `pocl@i386`.
std::vector<Icd> for_each_architecture(const std::vector<Icd>& icds);

/// Where an ICD's library is, among the architectures that have a probe.
struct Presence {
  /// Whether the ICD's own architecture has it.
  bool here = false;
  std::vector<std::string> elsewhere;
};

Presence find_presence(const Icd& icd, const Environment& environment);

/// `library-wrong-architecture`, for an ICD that other architectures have. Nothing is broken, but
/// it is a warning if `stranded`: the ICD's architecture has no device at all.
Finding judge_absence(const Icd& icd, const Presence& presence, bool stranded);

/// Why another architecture's drivers could not be tried: its probe did not start, or has no
/// loader.
Finding unusable_probe(const Architecture& architecture, const std::string& error);
Finding missing_loader(const Architecture& architecture, const std::string& error);

}  // namespace clvet
