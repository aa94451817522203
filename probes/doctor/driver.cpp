#include "probes/doctor/driver.hpp"

#include "probes/doctor/cure.hpp"
#include "probes/doctor/driver_status.hpp"
#include "probes/doctor/library.hpp"
#include "probes/doctor/rejection.hpp"

namespace clvet {
namespace {

Diagnosis symptom_of(const Icd& icd, const Surroundings& around) {
  if (icd.obstacle != Obstacle::none) return {status_finding(icd).value(), std::nullopt, {icd.id}};
  if (auto diagnosis = judge_library(around.setup, icd, find_library_facts(icd, around.search))) {
    return *diagnosis;
  }
  Finding finding = status_finding(icd).value();
  // pocl's hardware is the processor, so it has no excuse.
  if (icd.status == IcdStatus::empty && is_pocl(icd)) finding.severity = Severity::warning;
  return {finding, std::nullopt, {icd.id}};
}

/// A driver that dies takes every other with it, so the proof of disabling it is that they appear.
std::optional<Experiment> without(const Icd& icd, const Setup& setup) {
  Experiment others;
  for (const Icd& other : setup.icds) {
    if (other.status == IcdStatus::ok) others.libraries.push_back(other.library);
  }
  if (others.libraries.empty() || icd.file.empty()) return std::nullopt;
  return others;
}

void add_explanation(const Icd& icd, const Lab& lab, Finding& finding) {
  if (!has_code(finding, Code::platform_empty) || !finding.evidence.empty()) return;
  if (is_pocl(icd)) {
    const Experiment talkative{{{"POCL_DEBUG", "err,warn"}}, {icd.library}, Scope::alone};
    finding.evidence = last_words(lab.list(talkative).output);
  } else {
    finding.evidence =
        "it finds no hardware of its own, and no variable that was tried changes that";
  }
}

}  // namespace

DriverExamination examine_driver(const Icd& icd, const Surroundings& around, const Lab& lab) {
  if (icd.status != IcdStatus::empty && !is_broken(icd.status)) return {};
  if (const auto rejection = examine_rejection(icd, around.setup, lab)) return {rejection};
  Diagnosis diagnosis = symptom_of(icd, around);
  Finding& finding = diagnosis.finding;
  const Lab bench = icd.status == IcdStatus::hung ? lab.hurried() : lab;
  std::optional<Icd> cured;
  const auto attempt = [&](const EnvironmentChanges& changes) -> std::string {
    const Icd listing = bench.list({changes, {icd.library}, Scope::alone});
    if (is_broken(listing.status) || listing.status == icd.status) return "";
    cured = listing;
    return listing.platforms.empty() ? icd.id + " loads" : what_appears(listing);
  };
  const std::optional<Cure> cure =
      row_of(finding).beyond_cure
          ? std::nullopt
          : find_cure(suspects_for(icd, finding, around, lab.fresh_folder()), icd.status, attempt);
  if (cure) {
    finding = blame(finding, icd.id, *cure, around.setup.environment, around.cache);
    diagnosis.proof.reset();
    return {diagnosis, cured};
  }
  if (is_broken(icd.status) && row_of(finding).site == Site::driver) {
    diagnosis.proof = without(icd, around.setup);
  }
  add_explanation(icd, lab, finding);
  return {diagnosis};
}

}  // namespace clvet
