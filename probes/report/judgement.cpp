#include "probes/report/judgement.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "probes/report/wording.hpp"

namespace clvet {
namespace {

bool is_unexpected(const Result& result) {
  return result.verdict == Verdict::new_failure || result.verdict == Verdict::flaky;
}

std::vector<std::string> problems_of(const Report& report) {
  std::vector<std::string> problems;
  std::set<std::string> named;
  for (const Icd& icd : report.icds) {
    if (!is_broken(icd.status)) continue;
    problems.push_back(fmt::format("{} is broken ({})", icd.id, name_of(icd.status)));
    named.insert(icd.id);
  }
  for (const Finding& finding : report.findings) {
    if (finding.severity == Severity::error && named.insert(finding.subject).second) {
      problems.push_back(fmt::format("{} has an error ({})", finding.subject, finding.code));
    }
  }
  for (const DeviceOfIcd& listed : devices_of(report.icds)) {
    const auto failures = static_cast<std::size_t>(
        std::count_if(report.results.begin(), report.results.end(), [&](const Result& result) {
          return result.device == listed.device->id && is_unexpected(result);
        }));
    if (failures == 0) continue;
    problems.push_back(
        fmt::format("{} fails {}", title_of(*listed.device), counted(failures, "case")));
  }
  return problems;
}

std::string good_news(const Report& report, std::size_t devices) {
  if (report.results.empty()) return counted(devices, "device") + " found.";
  const auto passes = static_cast<std::size_t>(
      std::count_if(report.results.begin(), report.results.end(),
                    [](const Result& result) { return result.outcome == Outcome::pass; }));
  if (passes == 0) return "No case passed: the selection needs what the devices lack.";
  const bool measured = report.tool.command == "bench";
  return fmt::format("OpenCL works: {} {} on {}.", counted(passes, measured ? "benchmark" : "case"),
                     measured ? "verified" : "passed", counted(devices, "device"));
}

}  // namespace

Judgement judge(const Report& report) {
  const std::string problems = join(problems_of(report), "; ");
  if (!report.complete) {
    return {ExitCode::incomplete,
            "Incomplete: the run was interrupted." +
                (problems.empty() ? "" : fmt::format(" So far: {}.", problems))};
  }
  if (!problems.empty()) return {ExitCode::failed, fmt::format("Problems: {}.", problems)};
  const std::size_t devices = devices_of(report.icds).size();
  if (devices == 0) return {ExitCode::no_device, "No device found."};
  return {ExitCode::ok, good_news(report, devices)};
}

}  // namespace clvet
