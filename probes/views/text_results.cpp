// Results as text: each failure, and the totals of each device and suite.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "probes/text/redactor.hpp"
#include "probes/verdict/device_results.hpp"
#include "probes/views/text_sections.hpp"
#include "suites/framework/case_name.hpp"

namespace clvet {
namespace {

/// Further failures of a group get one line each.
constexpr std::size_t detailed_per_group = 3;
/// A selection this small shows its passes and skips too.
constexpr std::size_t few_results = 12;
constexpr std::size_t output_lines = 8;

std::string label_of(const Result& result, const Palette& palette) {
  constexpr std::array labels{"pass", "FAIL", "skip", "CRASH", "TIMEOUT"};
  const char* label = labels.at(static_cast<std::size_t>(result.outcome));
  if (is_known_failure(result)) return fmt::format("known {}", name_of(result.outcome));
  if (result.verdict == Verdict::unexpected_pass) return palette.doubtful("UNEXPECTED PASS");
  return is_failure(result.outcome) ? palette.bad(label) : label;
}

std::string again_command(const Result& result, const Icd& icd, const Tool& tool) {
  const bool measured = result.name.starts_with(bench_prefix);
  std::string command;
  for (const auto& [name, value] : icd.variables) {
    // A saved report may hold anything, and this line is for pasting.
    if (name.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_") != std::string::npos) continue;
    command += fmt::format("{}={} ", name, owners_word(value));
  }
  command += fmt::format("clvet {} {}", measured ? "bench" : "check",
                         shell_word(result.name.substr(measured ? bench_prefix.size() : 0)));
  if (!icd.option.empty()) command += " --icd " + owners_word(icd.option);
  command += fmt::format(" --device {} --seed {}", owners_word(result.device), tool.seed);
  if (tool.level != Level::standard) command += fmt::format(" --level {}", name_of(tool.level));
  return command;
}

std::string printed_text(const std::string& output) {
  std::vector<std::string> lines = split(output, '\n');
  std::erase(lines, "");
  if (lines.empty()) return "";
  lines.erase(lines.begin(), lines.end() - static_cast<long>(std::min(lines.size(), output_lines)));
  return "the driver's last words:\n" + indented(join(lines, "\n"), 2);
}

/// One paragraph for each cause.
std::string known_defects_text(const Report& report, const std::string& device,
                               const Palette& palette) {
  std::map<std::string_view, std::vector<const Result*>> causes;
  for (const Result& result : report.results) {
    if (result.device == device && is_known_failure(result))
      causes[result.reason].push_back(&result);
  }
  std::string text;
  for (const auto& [reason, results] : causes) {
    text += fmt::format("{}  {}\n  {}, such as {}\n", palette.doubtful("known defect"),
                        printable(reason), counted(results.size(), "case"),
                        printable(results.front()->name));
  }
  return text;
}

std::string device_results(const Report& report, const DeviceOfIcd& listed, const View& view) {
  const bool every =
      view.every_result || (report.tool.command == "check" && report.results.size() <= few_results);
  std::map<std::string_view, std::size_t> failures_in;
  std::size_t obstructions = 0;
  std::string text;
  for (const Result& result : report.results) {
    const bool failed = is_failure(result.outcome);
    const bool obstructed = result.obstacle != Obstacle::none;
    const bool notable =
        obstructed || (failed ? !is_known_failure(result) : result.verdict != Verdict::ok);
    if (result.device != listed.device->id || !(notable || every)) continue;
    if (obstructed && ++obstructions > detailed_per_group && !every) continue;
    text += fmt::format("{} {} {}", label_of(result, view.palette), printable(result.device),
                        printable(result.name));
    if (failed && (++failures_in[group_of(result.name)] <= detailed_per_group || every)) {
      text += '\n' + failure_text(result, *listed.icd, report.tool, 2);
    } else {
      const std::string first_line = split(result.message, '\n').front();
      text += (first_line.empty() ? "" : ": " + printable(first_line)) + '\n';
    }
    text += indented(join(result.calls, "\n"), 4);
  }
  if (!every && obstructions > detailed_per_group) {
    text +=
        fmt::format("and {} more that could not be judged\n", obstructions - detailed_per_group);
  }
  if (!every) text += known_defects_text(report, listed.device->id, view.palette);
  if (text.empty()) return "";
  return view.palette.strong(printable(title_of(*listed.device))) + '\n' + text;
}

std::string totals_row(const SuiteTotals& totals, const Palette& palette) {
  constexpr std::array words{"passed", "failed", "skipped", "crashed", "timed out"};
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (totals.outcomes[i] == 0) continue;
    const std::string part = fmt::format("{} {}", totals.outcomes[i], words[i]);
    parts.push_back(is_failure(static_cast<Outcome>(i)) ? palette.bad(part) : part);
  }
  if (totals.known_failures != 0) parts.push_back(counted(totals.known_failures, "known failure"));
  return fmt::format("  {:<12} {}\n", printable(totals.suite), join(parts, ", "));
}

}  // namespace

std::string failure_text(const Result& result, const Icd& icd, const Tool& tool,
                         std::size_t indent) {
  std::string text = result.message + '\n' + printed_text(result.output);
  if (is_known_failure(result)) {
    text += "known defect: " + result.reason + '\n';
  } else if (result.verdict == Verdict::flaky) {
    text += "flaky: it passed when run again\n";
  }
  if (!result.spec.empty()) text += "spec: " + result.spec + '\n';
  return indented(text + "again: " + printable(again_command(result, icd, tool)), indent);
}

std::string results_text(const Report& report, const View& view) {
  std::vector<std::string> blocks;
  for (const DeviceOfIcd& listed : devices_of(report.icds)) {
    blocks.push_back(device_results(report, listed, view));
  }
  std::erase(blocks, "");
  return join(blocks, "\n");
}

std::string totals_text(const Report& report, const View& view) {
  std::string text;
  for (const DeviceResults& device : results_by_device(report)) {
    const std::vector<SuiteTotals> totals = suite_totals(device);
    if (totals.empty()) continue;
    text += fmt::format("{}, {} level\n", view.palette.strong(printable(device.title)),
                        name_of(report.tool.level));
    for (const SuiteTotals& row : totals) text += totals_row(row, view.palette);
  }
  return text;
}

}  // namespace clvet
