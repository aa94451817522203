#include "probes/doctor/kernel_features.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "probes/doctor/driver_status.hpp"
#include "probes/text/wording.hpp"

namespace clvet {
namespace {

using Names = std::vector<std::string>;

/// `a, b or c`.
std::string either_of(Names names) {
  if (names.size() < 2) return join(names, "");
  const std::string last = names.back();
  names.pop_back();
  return join(names, ", ") + " or " + last;
}

/// A death ends the probe's own narrowing, so each set of features gets a probe: the groups first,
/// and then the halves of those that die.
std::vector<FeatureTrial> narrow_deaths(const DeviceOfIcd& listed, const Lab& lab) {
  constexpr std::size_t most_halved = 4;
  const auto try_with = [&](const Names& names) {
    return lab.first_kernel(listed, {.scope = Scope::alone}, {names, !names.empty()});
  };
  const KernelTrial plain = try_with({});
  if (!plain.failure.empty()) return {};
  std::vector<Names> sets;
  for (const auto& group : plain.offered) sets.push_back(group.second);

  std::vector<FeatureTrial> found;
  while (!sets.empty()) {
    std::vector<KernelTrial> trials(sets.size());
    lab.for_each(sets.size(), [&](std::size_t index) { trials[index] = try_with(sets[index]); });
    std::vector<Names> halves;
    for (std::size_t index = 0; index < sets.size(); ++index) {
      const Names& names = sets[index];
      const KernelTrial& trial = trials[index];
      const bool died = trial.status != IcdStatus::ok;
      if (trial.failure.empty()) {
        for (const std::string& name : names) found.push_back({name, true});
      } else if (!trial.features.empty()) {
        std::ranges::copy(trial.features, std::back_inserter(found));
      } else if (died && trial.status != IcdStatus::hung && names.size() > 1 &&
                 halves.size() < 2 * most_halved) {
        const auto middle = names.begin() + std::ssize(names) / 2;
        halves.emplace_back(names.begin(), middle);
        halves.emplace_back(middle, names.end());
      } else {
        found.push_back({names.size() == 1 ? names[0] : "one of (" + join(names, ", ") + ")",
                         trial.built, (died ? "the driver " : "") + trial.failure});
      }
    }
    sets = std::move(halves);
  }
  return found;
}

/// The first line, and of a build log after it the first errors, or else its end.
std::string telling_part(const std::string& failure) {
  constexpr std::size_t most_errors = 3;
  const std::size_t line_end = std::min(failure.find('\n'), failure.size());
  const std::string log = failure.substr(line_end);
  Names errors = split(log, '\n');
  std::erase_if(errors, [](const std::string& line) {
    return lower_case(line).find("error") == std::string::npos;
  });
  errors.resize(std::min(errors.size(), most_errors));
  const std::string told = errors.empty() ? last_words(log) : join(errors, "\n");
  return failure.substr(0, line_end) + (told.empty() ? "" : "\n" + told);
}

/// One paragraph for each of the first few different failures.
Names failures_in(const std::vector<FeatureTrial>& features) {
  constexpr std::size_t most_told = 4;
  std::vector<std::pair<std::string, Names>> failures;
  for (const FeatureTrial& feature : features) {
    if (feature.failure.empty()) continue;
    const std::string told = telling_part(feature.failure);
    auto same = std::ranges::find(failures, told, &std::pair<std::string, Names>::first);
    if (same == failures.end()) same = failures.insert(same, {told, {}});
    same->second.push_back(feature.name);
  }
  failures.resize(std::min(failures.size(), most_told));
  Names paragraphs;
  for (const auto& [told, names] : failures) paragraphs.push_back(join(names, ", ") + ": " + told);
  return paragraphs;
}

}  // namespace

FeatureFacts find_feature_facts(const DeviceOfIcd& listed, const KernelTrial& trial,
                                const Lab& lab) {
  FeatureFacts facts{trial.status == IcdStatus::ok ? trial.features : narrow_deaths(listed, lab),
                     trial.output};
  Names unbuilt;
  for (const FeatureTrial& feature : facts.features) {
    if (!feature.built) unbuilt.push_back(feature.name);
  }
  if (!unbuilt.empty()) facts.libclc_gap = find_libclc_gap(listed.icd->library_path, unbuilt);
  return facts;
}

std::optional<Finding> judge_features(const DeviceOfIcd& listed, const FeatureFacts& facts) {
  Names unbuilt;
  Names failing;
  Names working;
  for (const FeatureTrial& it : facts.features) {
    (it.failure.empty() ? working : it.built ? failing : unbuilt).push_back(it.name);
  }
  if (unbuilt.empty() && failing.empty()) return std::nullopt;
  Names faults;
  if (!unbuilt.empty()) faults.push_back("cannot build kernels that use " + either_of(unbuilt));
  if (!failing.empty()) faults.push_back("fails kernels that use " + either_of(failing));

  Names evidence = failures_in(facts.features);
  if (const std::optional<LibclcGap>& gap = facts.libclc_gap) {
    evidence.push_back(fmt::format(
        "its library of built-ins, {}{}, calls {}, which neither it nor Mesa defines; only a "
        "corrected libclc cures that",
        gap->file, gap->package.empty() ? "" : " (" + gap->package + ")", gap->function));
  }
  if (const std::string printed = last_words(facts.output); !printed.empty()) {
    evidence.push_back("the driver printed: " + printed);
  }
  working.insert(working.begin(), "a plain kernel");
  evidence.push_back("these work: " + join(working, ", "));
  // Disabling the driver would only take the rest away too.
  return Finding{
      code_name(unbuilt.empty() ? Code::kernel_launch_failed : Code::kernel_build_failed),
      Severity::error, listed.icd->id,
      fmt::format("{} {}", title_of(*listed.device), join(faults, ", and ")), join(evidence, "\n")};
}

}  // namespace clvet
