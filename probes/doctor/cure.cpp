#include "probes/doctor/cure.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "probes/text/wording.hpp"

namespace clvet {
namespace {

std::optional<Cure> search(const Suspects& suspects, bool singly, const Attempt& attempt) {
  std::optional<Cure> cure;
  const auto helps = [&](const std::vector<Change>& changes) {
    const std::string result = attempt(changes_of(changes));
    if (!result.empty()) cure = {changes, result};
    return !result.empty();
  };
  const auto helps_alone = [&helps](const Change& change) { return helps({change}); };
  if (singly && std::ranges::any_of(suspects.likely, helps_alone)) return cure;
  const std::vector<Change>& all = suspects.sweeping;
  if (all.empty() || !helps(all)) return std::nullopt;
  const std::vector<Change> needed =
      pick(all, narrow(all.size(), [&](const auto& indices) { return helps(pick(all, indices)); }));
  if (cure->changes.size() != needed.size() && !helps(needed)) return std::nullopt;
  return cure;
}

/// The symptom's severity and fix stay for the caller to change.
Finding caused(const Finding& symptom, Code code, const std::string& subject,
               const std::string& message) {
  std::vector<std::string> evidence{symptom.message, symptom.evidence};
  std::erase(evidence, "");
  return {code_name(code), Severity::error, subject, message, join(evidence, "\n")};
}

Finding blame_lack(const std::string& who, const Change& change, const Environment& environment) {
  const std::string& name = change.variable;
  if (!environment.value(name).empty()) {
    return {code_name(Code::variable_invalid), Severity::warning, name,
            fmt::format("{} leaves {} with no device", environment.setting(name), who)};
  }
  // Clover's use of the processor is a developers' aid, which nobody misses.
  return {code_name(Code::driver_needs_variable),
          name == "LP_CL" ? Severity::note : Severity::warning, who,
          fmt::format("{} offers no device unless {} is set", who, name)};
}

Finding blame_cache(const Finding& symptom, const std::string& who, const KernelCache& cache,
                    const Environment& environment) {
  const bool noexec = cache.noexec && cache.obstacle.empty();
  Finding finding =
      noexec ? caused(symptom, Code::kernel_launch_failed, cache.folder,
                      fmt::format("{} cannot run kernels: its cache {} is on a file system that is "
                                  "mounted noexec",
                                  who, cache.folder))
             : caused(symptom, Code::cache_unwritable, cache.folder,
                      fmt::format("{} does not work, since it cannot write to its cache {}", who,
                                  cache.folder));
  if (!cache.obstacle.empty()) finding.evidence += '\n' + cache.obstacle;
  if (!cache.variable.empty()) {
    finding.evidence +=
        fmt::format("\n{} puts the cache there", environment.setting(cache.variable));
  }
  return finding;
}

Finding blame_library(const Finding& symptom, const std::string& who, const Change& change,
                      const Environment& environment) {
  const bool preloaded = change.variable == "LD_PRELOAD" &&
                         change.value.value_or("").find(change.rival) == std::string::npos;
  Finding finding = symptom;
  if (symptom.subject != change.culprit) {
    finding =
        caused(symptom, Code::library_version_conflict, change.culprit,
               fmt::format("{} breaks {}, which works with {}", change.culprit, who, change.rival));
  }
  if (preloaded) {
    finding.evidence +=
        fmt::format("\n{} puts both in one process", environment.setting("LD_PRELOAD"));
  } else {
    finding.evidence += fmt::format(
        "\n{} puts it before {}",
        dropping_folder_of(change.culprit, environment) ? "LD_LIBRARY_PATH" : "the search path",
        change.rival);
  }
  return finding;
}

Finding blame_change(const Finding& symptom, const std::string& who, const Change& change,
                     const Environment& environment, const KernelCache& cache) {
  const std::string& name = change.variable;
  Finding finding = symptom;
  switch (change.cause) {
    case Culprit::needed_variable:
      return blame_lack(who, change, environment);
    case Culprit::cache:
      return blame_cache(symptom, who, cache, environment);
    case Culprit::library:
      return blame_library(symptom, who, change, environment);
    case Culprit::linker:
      return caused(symptom,
                    has_code(symptom, Code::kernel_build_failed) ? Code::kernel_build_failed
                                                                 : Code::kernel_launch_failed,
                    name,
                    fmt::format("{} cannot link kernels: {} leads to no working linker (ld)", who,
                                environment.setting(name)));
    case Culprit::driver_variable:
      finding = caused(symptom, Code::variable_invalid, name,
                       fmt::format("{} keeps {} from working", environment.setting(name), who));
      // Hiding devices is what these are for.
      if (name.ends_with("_VISIBLE_DEVICES")) finding.severity = Severity::warning;
      break;
    case Culprit::other_variable:
      // Its value may be a secret, and reports are made to be shared.
      finding.message += fmt::format(", but only while {} is set", name);
      finding.severity = std::min(finding.severity, Severity::warning);
      break;
  }
  return finding;
}

}  // namespace

std::optional<Cure> find_cure(const Suspects& suspects, IcdStatus trouble, const Attempt& attempt,
                              const Lab& lab) {
  std::optional<Cure> cure = search(suspects, trouble != IcdStatus::hung, attempt);
  const auto harms = [&lab](const EnvironmentChanges& changes) {
    return !lab.hidden_by({.proof = Experiment{changes}}).empty();
  };
  if (cure && trouble != IcdStatus::hung && harms(changes_of(cure->changes))) {
    const auto harmless = [&](const EnvironmentChanges& changes) {
      const std::string result = attempt(changes);
      return result.empty() || harms(changes) ? "" : result;
    };
    if (auto gentler = search({suspects.likely}, true, harmless)) cure = gentler;
  }
  const bool may_be_chance = trouble == IcdStatus::crashed || trouble == IcdStatus::exited;
  return cure && may_be_chance && !attempt({}).empty() ? std::nullopt : cure;
}

Finding blame(const Finding& symptom, const std::string& who, const Cure& cure,
              const Environment& environment, const KernelCache& cache) {
  Finding finding = blame_change(symptom, who, cure.changes.front(), environment, cache);
  std::vector<std::string> commands;
  commands.reserve(cure.changes.size());
  for (const Change& change : cure.changes) commands.push_back(change.command);
  finding.fix = join(commands, "; ");
  finding.fix_verified = true;
  finding.fix_result = cure.result;
  return finding;
}

}  // namespace clvet
