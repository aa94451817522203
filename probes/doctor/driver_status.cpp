#include "probes/doctor/driver_status.hpp"

#include <fmt/core.h>

namespace clvet {

std::vector<Finding> status_findings(const std::vector<Icd>& icds) {
  std::vector<Finding> findings;
  for (const Icd& icd : icds) {
    if (icd.status == IcdStatus::empty) {
      findings.push_back({"platform-empty", Severity::note, icd.id,
                          fmt::format("{} is installed, but offers {}", icd.id, icd.message),
                          icd.output});
    } else if (is_broken(icd.status) && icd.status != IcdStatus::unloadable) {
      findings.push_back({fmt::format("driver-{}", name_of(icd.status)), Severity::error, icd.id,
                          fmt::format("{} ({}) {}", icd.id, icd.library, icd.message), icd.output});
    }
  }
  return findings;
}

}  // namespace clvet
