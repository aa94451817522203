#include "probes/doctor/setup.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "probes/doctor/fixes.hpp"
#include "probes/system/files.hpp"
#include "probes/system/library_search.hpp"
#include "probes/text/wording.hpp"

namespace clvet {

bool is_named_after_library(const Icd& icd) {
  return lower_case(base_name(icd.library_path)).find(lower_case(icd.id)) != std::string::npos;
}

void Setup::remove_repeats(std::vector<Icd>& from) const {
  if (!whole || loader.rules.is_ocl_icd) return;
  std::map<std::string, const Icd*> kept;
  for (const Icd& icd : from) {
    const Icd*& one = kept.try_emplace(icd.library_path, &icd).first->second;
    if (!is_named_after_library(*one) && is_named_after_library(icd)) one = &icd;
  }
  std::set<std::string> repeats;
  for (const Icd& icd : from) {
    if (!icd.library_path.empty() && kept.at(icd.library_path) != &icd) repeats.insert(icd.id);
  }
  std::erase_if(from, [&repeats](const Icd& icd) { return repeats.contains(icd.id); });
  const auto is_gone = [&repeats](const std::string& device) {
    return repeats.contains(device.substr(0, device.rfind(':')));
  };
  for (Icd& icd : from) {
    for (Platform& platform : icd.platforms) {
      for (ListedDevice& device : platform.devices) std::erase_if(device.same_hardware, is_gone);
    }
  }
}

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

Diagnosis cured_by(Finding finding, const EnvironmentChanges& changes, const std::string& who) {
  return {.finding = std::move(finding),
          .proof = Experiment{changes},
          .explains = {who},
          .tried = true};
}

bool has_type(const ListedDevice& device, const std::string& type) {
  return std::ranges::count(device.types, type) != 0;
}

}  // namespace clvet
