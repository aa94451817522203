#include "probes/doctor/setup.hpp"

#include <algorithm>

#include "probes/doctor/fixes.hpp"
#include "probes/system/library_search.hpp"

namespace clvet {

std::vector<DeviceOfIcd> Setup::devices() const {
  std::vector<DeviceOfIcd> all = devices_of(icds);
  std::erase_if(all, [this](const DeviceOfIcd& listed) { return !in_use(*listed.icd); });
  return all;
}

std::vector<std::string> Setup::unregistered_ids(const std::string& library) const {
  std::vector<std::string> ids;
  for (const Icd& icd : icds) {
    if (!in_use(icd) && unversioned_name(icd.library) == unversioned_name(library)) {
      ids.push_back(icd.id);
    }
  }
  return ids;
}

Diagnosis fixed_by(Finding finding, const EnvironmentChanges& changes) {
  finding.fix = fix::change(changes);
  return {std::move(finding), Experiment{changes}};
}

bool has_type(const ListedDevice& device, const std::string& type) {
  return std::ranges::count(device.types, type) != 0;
}

}  // namespace clvet
