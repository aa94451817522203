#include "probes/report/expectations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "probes/report/wording.hpp"
#include "suites/framework/case_name.hpp"

namespace clvet {
namespace {

template <typename T>
bool holds(const std::vector<T>& all, const T& wanted) {
  return std::find(all.begin(), all.end(), wanted) != all.end();
}

/// A name as a file can hold it.
std::string as_written(std::string_view name) { return single_spaced(printable(name)); }

VersionNumbers version_of(const DeviceOfIcd& listed) {
  return version_numbers_in(driver_version_of(listed));
}

bool within(VersionNumbers version, const VersionBound& bound) {
  if (version.empty()) return false;
  version.resize(bound.numbers.size());
  // On big-endian machines, GCC 12's `<` compares only the first bytes of such vectors.
  const auto [ours, theirs] = std::mismatch(version.begin(), version.end(), bound.numbers.begin());
  if (ours == version.end()) return bound.relation.ends_with('=');
  return bound.relation.starts_with(*ours < *theirs ? '<' : '>');
}

bool holds_for(const Cause& cause, const DeviceOfIcd& listed) {
  const VersionNumbers version = version_of(listed);
  return (cause.driver.empty() || cause.driver == as_written(listed.platform->name)) &&
         as_written(listed.device->name).find(cause.device) != std::string::npos &&
         (cause.architectures.empty() || holds(cause.architectures, listed.icd->architecture)) &&
         std::all_of(cause.versions.begin(), cause.versions.end(),
                     [&version](const VersionBound& bound) { return within(version, bound); });
}

/// Holds for this device's driver, and for the device alone where its driver has others.
Cause cause_for(const DeviceOfIcd& listed) {
  Cause cause{.driver = as_written(listed.platform->name)};
  if (VersionNumbers version = version_of(listed); !version.empty()) {
    cause.versions.push_back({"=", std::move(version)});
  }
  if (listed.platform->devices.size() > 1) cause.device = as_written(listed.device->name);
  return cause;
}

}  // namespace

VersionNumbers version_numbers_in(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_of("0123456789"), text.size()));
  VersionNumbers numbers;
  for (const std::string& part : split(text, '.')) {
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(part.data(), part.data() + part.size(), number);
    if (error != std::errc()) break;
    numbers.push_back(number);
    if (end != part.data() + part.size()) break;
  }
  return numbers;
}

Expectations expectations_for(const DeviceOfIcd& device, Expectations all) {
  std::erase_if(all, [&device](const Cause& cause) { return !holds_for(cause, device); });
  return all;
}

void give_verdict(Result& result, const Expectations& expectations) {
  const bool failed = is_failure(result.outcome);
  result.verdict = failed ? Verdict::new_failure : Verdict::ok;
  result.reason.clear();
  if (result.outcome == Outcome::skip) return;
  for (const Cause& cause : expectations) {
    for (const ExpectedCases& expected : cause.cases) {
      if (!selects(expected.pattern, result.name)) continue;
      if (expected.outcomes.empty()) {
        result.verdict = failed ? Verdict::flaky : Verdict::ok;
        result.reason = failed ? cause.reason : "";
        return;
      }
      if (failed && !holds(expected.outcomes, result.outcome)) continue;
      result.verdict = failed ? Verdict::known_failure : Verdict::unexpected_pass;
      result.reason = cause.reason;
      // A pass may still be listed as flaky further on.
      if (failed) return;
    }
  }
}

Expectations expectations_from(const Report& report) {
  Expectations expectations;
  for (const DeviceOfIcd& listed : devices_of(report.icds)) {
    // Failures with no known cause are grouped as their cases are.
    std::map<std::string, std::size_t> places;
    for (const Result& result : report.results) {
      if (result.device != listed.device->id || !is_failure(result.outcome)) continue;
      const std::string key(result.reason.empty() ? group_of(result.name) : result.reason);
      const auto [place, is_new] = places.emplace(key, expectations.size());
      if (is_new) {
        expectations.push_back(cause_for(listed));
        expectations.back().reason = as_written(
            result.reason.empty() ? fmt::format("{}: {}", key, split(result.message, '\n').front())
                                  : result.reason);
      }
      ExpectedCases& expected = expectations[place->second].cases.emplace_back();
      expected.pattern = result.name;
      if (result.verdict != Verdict::flaky) expected.outcomes = {result.outcome};
    }
  }
  return expectations;
}

}  // namespace clvet
