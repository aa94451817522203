#include "probes/views/test_points.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "probes/verdict/device_results.hpp"
#include "probes/verdict/judgement.hpp"
#include "probes/views/text_sections.hpp"
#include "suites/framework/case_name.hpp"

namespace clvet {
namespace {

using State = TestPoint::State;

std::string first_line(const std::string& text) { return text.substr(0, text.find('\n')); }

TestPoint point_of(const Result& result, const Icd& icd, const Tool& tool) {
  TestPoint point{.name = result.name,
                  .kind = std::string(name_of(result.outcome)),
                  .message = first_line(result.message),
                  .output = result.output,
                  .seconds = result.seconds};
  if (result.outcome == Outcome::skip) point.state = State::skipped;
  if (is_failure(result.outcome)) {
    point.state = result.outcome == Outcome::fail ? State::failed : State::error;
    point.details = failure_text(result, icd, tool, 0);
  }
  if (result.obstacle != Obstacle::none) {
    point.state = State::error;
    point.kind = name_of(result.obstacle);
  } else if (is_known_failure(result)) {
    point.state = State::known_failure;
    point.message = result.reason;
  } else if (result.verdict == Verdict::unexpected_pass) {
    point.state = tool.strict ? State::failed : State::unexpected_pass;
    point.kind = name_of(result.verdict);
    point.message = "passes, though it is listed as failing: " + result.reason;
  }
  return point;
}

TestGroup device_group(const DeviceResults& device, const Tool& tool) {
  std::map<std::string, const Measurement*> figures;
  for (const Measurement* figure : device.figures) {
    figures.emplace(std::string(bench_prefix) + figure->name, figure);
  }
  TestGroup group{device.id, device.title};
  for (const Result* result : device.results) {
    TestPoint& point = group.points.emplace_back(point_of(*result, *device.icd, tool));
    const auto measured = figures.find(result->name);
    if (measured == figures.end() || point.state != State::passed) continue;
    const Measurement& figure = *measured->second;
    point.message =
        fmt::format("{}, noise {:.1f}%", quantity(figure.value, figure.unit), 100 * figure.noise);
  }
  return group;
}

TestPoint point_of(const Icd& icd) {
  TestPoint point{.name = "icd/" + icd.id,
                  .kind = std::string(name_of(icd.status)),
                  .message = first_line(icd.message),
                  .output = icd.output};
  std::vector<std::string> titles;
  for (const DeviceOfIcd& listed : devices_of(icd)) titles.push_back(title_of(*listed.device));
  if (is_broken(icd.status)) {
    point.state = State::error;
  } else if (titles.empty()) {
    point.state = State::skipped;
  }
  if (point.message.empty()) point.message = titles.empty() ? point.kind : join(titles, ", ");
  point.details = indented(join({icd.message, origin_of(icd), join(titles, "\n")}, "\n"), 0);
  return point;
}

TestPoint point_of(const Finding& finding) {
  return {.state = finding.severity == Severity::error ? State::failed : State::passed,
          .name = fmt::format("finding/{}/{}", finding.code, finding.subject),
          .kind = std::string(name_of(finding.severity)),
          .message = fmt::format("{}: {}", name_of(finding.severity), first_line(finding.message)),
          .details = finding_text(finding, {})};
}

TestGroup setup_group(const Report& report) {
  TestGroup group{"setup", "setup"};
  for (const Icd& icd : report.icds) group.points.push_back(point_of(icd));
  // GitLab keeps only one test of a name.
  std::map<std::string, std::size_t> seen;
  for (const Finding& finding : report.findings) {
    TestPoint& point = group.points.emplace_back(point_of(finding));
    const std::size_t count = ++seen[point.name];
    if (count > 1) point.name += fmt::format(" ({})", count);
  }
  // Where cases ran, they are the tests, and the set-up matters only if it is broken.
  if (!report.results.empty()) {
    std::erase_if(group.points, [](const TestPoint& point) { return !point.fails(); });
  }
  return group;
}

}  // namespace

std::vector<TestGroup> test_points(const Report& report) {
  std::vector<TestGroup> groups{setup_group(report)};
  for (const DeviceResults& device : results_by_device(report)) {
    groups.push_back(device_group(device, report.tool));
  }
  const bool any_fails = std::ranges::any_of(groups, [](const TestGroup& group) {
    return std::ranges::any_of(group.points, &TestPoint::fails);
  });
  const Judgement judgement = judge(report);
  std::vector<TestPoint>& setup = groups.front().points;
  if (judgement.code == ExitCode::incomplete) {
    setup.push_back({State::error, "run/complete", "incomplete", judgement.sentence});
  } else if (judgement.code == ExitCode::failed && !any_fails) {
    setup.push_back({State::failed, "run/verdict", "fail", judgement.sentence});
  } else if (judgement.code == ExitCode::no_device) {
    setup.push_back({State::skipped, "run/device", "skip", judgement.sentence});
  }
  std::erase_if(groups, [](const TestGroup& group) { return group.points.empty(); });
  return groups;
}

}  // namespace clvet
