#include "probes/report/judgement.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "probes/report/wording.hpp"

namespace clvet {
namespace {

template <typename Predicate>
std::size_t count_results(const Report& report, Predicate predicate) {
  return static_cast<std::size_t>(
      std::count_if(report.results.begin(), report.results.end(), predicate));
}

void add_device_problems(std::vector<std::string>& problems, const Report& report,
                         const ListedDevice& device) {
  const std::size_t failures = count_results(report, [&device](const Result& result) {
    return result.device == device.id && is_failure(result.outcome) && !is_known_failure(result);
  });
  if (failures != 0)
    problems.push_back(fmt::format("{} fails {}", title_of(device), counted(failures, "case")));
  const std::size_t passes = count_results(report, [&device](const Result& result) {
    return result.device == device.id && result.verdict == Verdict::unexpected_pass;
  });
  if (passes != 0 && report.tool.strict) {
    problems.push_back(
        fmt::format("{} passes {} listed as failing", title_of(device), counted(passes, "case")));
  }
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
    add_device_problems(problems, report, *listed.device);
  }
  return problems;
}

std::string clean_bill(const Report& report, std::size_t devices) {
  const auto warnings = static_cast<std::size_t>(
      std::ranges::count(report.findings, Severity::warning, &Finding::severity));
  return fmt::format("Nothing is broken: {} found, {}.", counted(devices, "device"),
                     counted(warnings, "warning"));
}

std::string_view what_works(const Report& report) {
  std::set<std::string> apis;
  for (const DeviceOfIcd& listed : devices_of(report.icds)) apis.insert(listed.icd->api);
  if (!apis.contains("cuda")) return "OpenCL works";
  return apis.size() == 1 ? "CUDA works" : "OpenCL and CUDA work";
}

std::string good_news(const Report& report, std::size_t devices) {
  if (report.tool.command == "doctor") return clean_bill(report, devices);
  if (report.results.empty()) return counted(devices, "device") + " found.";
  const std::size_t passes =
      count_results(report, [](const Result& result) { return result.outcome == Outcome::pass; });
  const std::size_t known = count_results(report, is_known_failure);
  if (passes == 0 && known != 0)
    return "As expected: " + counted(known, "known failure") + ", and no pass.";
  if (passes == 0) return "Every case was skipped: the selection needs what the devices lack.";
  const bool measured = report.tool.command == "bench";
  return fmt::format("{}: {} {} on {}{}.", what_works(report),
                     counted(passes, measured ? "benchmark" : "case"),
                     measured ? "verified" : "passed", counted(devices, "device"),
                     known == 0 ? "" : ", apart from " + counted(known, "known failure"));
}

std::string why_incomplete(const Tool& tool) {
  if (tool.command != "merge" || !tool.shards) return "the run was interrupted";
  constexpr std::size_t most_named = 16;
  const std::set<std::uint64_t> held(tool.shards->held.begin(), tool.shards->held.end());
  std::vector<std::string> lacking;
  for (std::uint64_t shard = 1; shard <= tool.shards->count && lacking.size() <= most_named;
       ++shard) {
    if (held.contains(shard)) continue;
    lacking.push_back(lacking.size() < most_named ? std::to_string(shard) : "...");
  }
  if (lacking.empty()) return "its shards lack some of the run's cases";
  const bool one = lacking.size() == 1;
  return fmt::format("{} {} of {} {} missing or unfinished", one ? "shard" : "shards",
                     join(lacking, ", "), tool.shards->count, one ? "is" : "are");
}

/// What a verdict on one shard must not be taken for.
std::string shard_remark(const Tool& tool) {
  if (!tool.shards || tool.shards->held.size() != 1) return "";
  return fmt::format(" This is shard {} of {}.", tool.shards->held.front(), tool.shards->count);
}

}  // namespace

Judgement judge(const Report& report) {
  const std::string problems = join(problems_of(report), "; ");
  if (!report.complete) {
    return {ExitCode::incomplete,
            fmt::format("Incomplete: {}.", why_incomplete(report.tool)) +
                (problems.empty() ? "" : fmt::format(" So far: {}.", problems))};
  }
  if (!problems.empty()) return {ExitCode::failed, fmt::format("Problems: {}.", problems)};
  const std::size_t devices = devices_of(report.icds).size();
  if (devices == 0) return {ExitCode::no_device, "No device found."};
  return {ExitCode::ok, good_news(report, devices) + shard_remark(report.tool)};
}

}  // namespace clvet
