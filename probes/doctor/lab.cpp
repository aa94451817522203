#include "probes/doctor/lab.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <numeric>

#include "probes/report/wording.hpp"
#include "probes/runner/side_by_side.hpp"
#include "probes/runner/survey.hpp"
#include "probes/system/architecture.hpp"
#include "probes/system/files.hpp"
#include "probes/system/kernel_cache.hpp"
#include "probes/system/vendors.hpp"

namespace clvet {
namespace {

constexpr std::size_t most_probes_at_once = 8;

/// pocl keeps nothing, yet works in the folder that programs use, so that its faults are met.
void bypass_caches(EnvironmentChanges& changes, Environment environment) {
  for (const auto& [name, value] : changes) {
    environment.variables.erase(name);
    if (value) environment.variables[name] = *value;
  }
  changes["POCL_CACHE_DIR"] = find_kernel_cache(environment).folder;
  changes["POCL_KERNEL_CACHE"] = "0";
  changes["MESA_SHADER_CACHE_DISABLE"] = "true";
  changes["CUDA_CACHE_DISABLE"] = "1";
  changes["NEO_CACHE_PERSISTENT"] = "0";
}

std::uint32_t index_of(const DeviceOfIcd& listed) {
  const std::vector<DeviceOfIcd> all = devices_of(*listed.icd);
  const auto found = std::ranges::find(all, listed.device, &DeviceOfIcd::device);
  return static_cast<std::uint32_t>(found - all.begin());
}

std::string appearance(const std::vector<std::string>& names, std::string_view noun) {
  return fmt::format("{} {} ({})", counted(names.size(), noun),
                     names.size() == 1 ? "appears" : "appear", join(names, ", "));
}

}  // namespace

Lab Lab::hurried() const {
  return {supervisor_,
          setup_,
          {std::min(limits_.listing, Seconds(3 * emulation_slowdown())),
           std::min(limits_.kernel, Seconds(10 * emulation_slowdown()))}};
}

bool Lab::can_register() const {
  return setup_.loader.rules.reads("OCL_ICD_VENDORS") && !supervisor_.scratch_folder().empty();
}

std::string Lab::fresh_folder() const {
  std::string folder = supervisor_.scratch_folder() + "/trial-XXXXXX";
  const bool made = !supervisor_.scratch_folder().empty() && mkdtemp(folder.data()) != nullptr;
  return made ? folder : "";
}

// Loaders go by the order of readdir, so the files are made first and filled in that order.
std::string Lab::vendors_folder(const std::vector<std::string>& libraries) const {
  const std::string folder = fresh_folder();
  if (folder.empty()) return "/dev/null";
  for (std::size_t i = 0; i < libraries.size(); ++i) {
    const std::ofstream made(fmt::format("{}/{}.icd", folder, i));
  }
  std::size_t next = 0;
  for (const std::string& name : names_in(folder)) {
    std::ofstream(path_in(folder, name)) << libraries.at(next++) << '\n';
  }
  return folder + "/";
}

EnvironmentChanges Lab::environment_for(const Experiment& experiment) const {
  EnvironmentChanges changes = experiment.environment;
  if (experiment.scope != Scope::alone && !experiment.libraries.empty()) {
    changes["OCL_ICD_VENDORS"] = vendors_folder(experiment.libraries);
    changes["OCL_ICD_FILENAMES"] = std::nullopt;
  }
  return changes;
}

Icd Lab::list(const Experiment& experiment) const {
  Icd listing;
  if (experiment.scope == Scope::alone) listing = icd_from_library(experiment.libraries.at(0));
  listing.architecture = setup_.host.architecture;
  survey_icd(supervisor_, {limits_.listing, false, environment_for(experiment), experiment.scope},
             listing);
  return listing;
}

Icd Lab::list_again(const Icd& icd, const EnvironmentChanges& changes) const {
  Icd again{.id = icd.id, .api = icd.api, .architecture = icd.architecture, .library = icd.library};
  survey_icd(supervisor_, {limits_.listing, false, changes}, again);
  return again;
}

KernelTrial Lab::first_kernel(const DeviceOfIcd& listed, const Experiment& experiment,
                              const KernelContent& content) const {
  EnvironmentChanges changes = environment_for(experiment);
  bypass_caches(changes, setup_.environment);
  ProbeProcess probe(supervisor_, *listed.icd, changes);
  try {
    const auto ran = probe.ask<FirstKernelRan>(
        RunFirstKernel{index_of(listed), experiment.scope, content}, {limits_.kernel});
    return {.built = ran.built,
            .failure = ran.failure,
            .output = probe.take_output(),
            .offered = ran.offered,
            .features = ran.features};
  } catch (const ProbeLost& lost) {
    return {lost.subject == RunFirstKernel::launching, lost.message, lost.how, lost.site,
            probe.take_output()};
  }
}

void Lab::prove(Diagnosis& diagnosis) const {
  if (!diagnosis.proof) return;
  Experiment experiment = *diagnosis.proof;
  if (!can_register() && experiment.libraries.size() == 1) experiment.scope = Scope::alone;
  if (!can_register() && experiment.libraries.size() > 1) return;
  const Icd listing = list(experiment);
  if (is_broken(listing.status)) return;

  std::vector<std::string> results{what_appears(listing)};
  if (!experiment.loader.empty()) {
    if (listing.library_path != real_path(experiment.loader)) return;
    results.insert(results.begin(), "programs get " + experiment.loader);
  }
  std::erase(results, "");
  diagnosis.finding.fix_result = join(results, ", and ");
  diagnosis.finding.fix_verified = !results.empty();
}

void Lab::for_each(std::size_t count, const std::function<void(std::size_t)>& work) const {
  side_by_side(count, most_probes_at_once, work);
  if (supervisor_.interrupted()) throw Interrupted();
}

std::string what_appears(const Icd& listing) {
  std::vector<std::string> names;
  for (const DeviceOfIcd& listed : devices_of(listing)) names.push_back(listed.device->name);
  if (!names.empty()) return appearance(names, "device");
  for (const Platform& platform : listing.platforms) names.push_back(platform.name);
  return names.empty() ? "" : appearance(names, "platform") + ", with no device";
}

std::vector<std::size_t> narrow(std::size_t count,
                                const std::function<bool(const std::vector<std::size_t>&)>& holds) {
  std::vector<std::size_t> needed;
  const auto holds_with_first = [&](std::size_t length) {
    std::vector<std::size_t> indices(length);
    std::iota(indices.begin(), indices.end(), 0);
    indices.insert(indices.end(), needed.begin(), needed.end());
    return holds(indices);
  };
  // The last index of the shortest start that suffices is needed. The rest is sought before it.
  while (count > 0 && (needed.empty() || !holds_with_first(0))) {
    for (std::size_t too_few = 0; count - too_few > 1;) {
      const std::size_t middle = std::midpoint(too_few, count);
      (holds_with_first(middle) ? count : too_few) = middle;
    }
    needed.insert(needed.begin(), --count);
  }
  return needed;
}

}  // namespace clvet
