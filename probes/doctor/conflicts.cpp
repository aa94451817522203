#include "probes/doctor/conflicts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "probes/doctor/driver_status.hpp"
#include "probes/doctor/fixes.hpp"
#include "probes/system/files.hpp"
#include "probes/text/wording.hpp"

namespace clvet {
namespace {

IcdSet working_icds(const Setup& setup) {
  IcdSet icds;
  std::set<std::string> libraries;
  for (const Icd& icd : setup.icds) {
    if (setup.in_use(icd) && !is_broken(icd.status) && libraries.insert(icd.library_path).second) {
      icds.push_back(&icd);
    }
  }
  const std::vector<std::string> order = names_in(setup.source);
  std::ranges::stable_sort(icds, {}, [&order](const Icd* icd) {
    return icd->file.empty() ? -1 : std::ranges::find(order, base_name(icd->file)) - order.begin();
  });
  return icds;
}

/// Empty when they offer together all that they offer alone.
std::string symptom_in(const Icd& listing, const IcdSet& icds) {
  if (is_broken(listing.status)) {
    return fmt::format("a program {}{}", listing.message,
                       listing.site.empty() ? "" : ", inside " + listing.site);
  }
  std::size_t alone = 0;
  for (const Icd* icd : icds) alone += devices_of(*icd).size();
  const std::size_t together = devices_of(listing).size();
  if (together >= alone) return "";
  return fmt::format("programs see {} of their {}", together, counted(alone, "device"));
}

/// Not one whose devices programs still get, nor a GPU's; of the rest, the one that they die in.
const Icd* least_missed(const IcdSet& culprits, const Icd& listing) {
  return std::ranges::min(culprits, {}, [&listing](const Icd* icd) {
    const std::vector<DeviceOfIcd> devices = devices_of(*icd);
    const auto is_gpu = [](const DeviceOfIcd& listed) { return has_type(*listed.device, "gpu"); };
    return std::tuple(devices.size() - missing_from(listing, devices).size(), !devices.empty(),
                      std::ranges::any_of(devices, is_gpu),
                      listing.site != base_name(icd->library_path), devices.size());
  });
}

}  // namespace

Experiment registering_only(const IcdSet& icds, Scope scope) {
  Experiment experiment{.scope = scope};
  for (const Icd* icd : icds) experiment.libraries.push_back(icd->library);
  return experiment;
}

Finding conflict_finding(const IcdSet& culprits, const Icd& spared, const std::string& symptom,
                         const std::string& output, const LibrarySearch& search) {
  std::vector<std::string> ids;
  for (const Icd* icd : culprits) ids.push_back(icd->id);
  std::ranges::sort(ids);
  std::vector<std::string> evidence{last_words(output)};
  const std::vector<std::string> clash = clash_between(search.closure(culprits.front()->library),
                                                       search.closure(culprits.back()->library));
  if (!clash.empty())
    evidence.push_back("they bring " + join(clash, " and ") + " into one process");
  evidence.emplace_back("`clvet exec --icd ID -- PROGRAM` gives one program one of them alone");
  std::erase(evidence, "");
  return {code_name(Code::drivers_conflict),
          Severity::error,
          join(ids, ", "),
          fmt::format("{} work alone, but not together: {}", join(ids, " and "), symptom),
          join(evidence, "\n"),
          fix::disable(spared)};
}

Company form_company(const Surroundings& around, const Lab& lab) {
  Company company{working_icds(around.setup)};
  IcdSet& icds = company.icds;
  while (icds.size() > 1 && lab.can_register()) {
    const Icd listing = lab.list(registering_only(icds, Scope::every_platform));
    if (symptom_in(listing, icds).empty()) {
      company.platforms = listing.platforms;
      return company;
    }
    const Lab bench = listing.status == IcdStatus::hung ? lab.hurried() : lab;
    std::string symptom = symptom_in(listing, icds);
    const IcdSet culprits =
        pick(icds, narrow(icds.size(), [&](const auto& indices) {
               const IcdSet some = pick(icds, indices);
               const std::string seen =
                   symptom_in(bench.list(registering_only(some, Scope::every_platform)), some);
               if (!seen.empty()) symptom = seen;
               return !seen.empty();
             }));
    const Icd* spared = least_missed(culprits, listing);
    std::erase(icds, spared);
    if (culprits.size() < 2) continue;
    Diagnosis& conflict = company.conflicts.emplace_back(
        Diagnosis{conflict_finding(culprits, *spared, symptom, listing.output, around.search)});
    if (spared->file.empty()) continue;
    conflict.proof = registering_only(icds, Scope::every_platform);
    conflict.disables = spared->id;
  }
  if (icds.size() == 1) company.platforms = icds.front()->platforms;
  return company;
}

}  // namespace clvet
