// What is known before the doctor starts, and what each family of findings gives back.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "probes/protocol/messages.hpp"
#include "probes/report/finding_codes.hpp"
#include "probes/runner/child.hpp"
#include "probes/system/environment.hpp"

namespace clvet {

struct Setup {
  Host host;
  LoaderFacts loader;
  Environment environment;
  /// The folder, file or library that the loader takes its ICDs from.
  std::string source;
  /// Every registered ICD, as its file has it.
  std::vector<Icd> registered;
  /// The selected ICDs, registered or not, each listed alone.
  std::vector<Icd> icds;
  /// The CUDA driver, if it is selected. It is not among `icds`.
  std::optional<Icd> cuda;
  /// Whether no ICD was left out by the user's selection.
  bool whole = true;
  /// The same for each other architecture that has a selected ICD.
  std::vector<Setup> others;
  /// Why ICDs were not tried for some architecture.
  std::vector<Finding> absences;
  /// Once the doctor has run: by ICD, the variables with which a probe got devices that it lacked.
  std::map<std::string, EnvironmentChanges> enabling;

  /// Whether programs load it, or the user asked for it.
  bool in_use(const Icd& icd) const { return !whole || icd.status != IcdStatus::unregistered; }
  /// Removes those that only name another's library again, where this loader lists it once.
  void remove_repeats(std::vector<Icd>& from) const;
  /// The devices of the ICDs that are in use.
  std::vector<DeviceOfIcd> devices() const;
  /// The unregistered ICDs whose library has this one's name, whatever the version.
  std::vector<std::string> unregistered_ids(const std::string& library) const;
};

/// As a package's file is, which makes it the one to keep: an upgrade would bring it back.
bool is_named_after_library(const Icd& icd);

/// A set-up to try in a probe.
struct Experiment {
  EnvironmentChanges environment;
  /// If there are any, they alone are registered, in this order, in a vendors folder of their own.
  std::vector<std::string> libraries;
  Scope scope = Scope::every_platform;
  /// If given, the experiment is to show that programs get this loader.
  std::string loader;
  /// If given, it is to show that the platform of this name comes first.
  std::string first_platform;
};

struct Diagnosis {
  Finding finding;
  /// The set-up that the fix would make.
  std::optional<Experiment> proof;
  /// The ids of the ICDs whose state this accounts for, so that no later step blames them.
  std::vector<std::string> explains;
  /// The id of the ICD that the fix keeps programs from loading.
  std::string disables;
  /// The fix needs no further trial: `proof` serves only to see what it would hide.
  bool tried = false;
  /// The fix to give instead if this one would hide a device.
  std::string fallback;
};

/// A diagnosis whose fix is to change variables, which is also how it is tried.
Diagnosis fixed_by(Finding finding, const EnvironmentChanges& changes);

/// The same for a fix that was tried already.
Diagnosis cured_by(Finding finding, const EnvironmentChanges& changes, const std::string& who);

bool has_type(const ListedDevice& device, const std::string& type);

}  // namespace clvet
