// Findings as text, the gravest first.
#include <fmt/core.h>

#include "probes/report/text_sections.hpp"

namespace clvet {
namespace {

std::string finding_text(const Finding& finding, const Palette& palette) {
  const std::string_view severity = name_of(finding.severity);
  std::string text = fmt::format(
      "{}  {}  [{}]\n",
      finding.severity == Severity::error ? palette.bad(severity) : palette.doubtful(severity),
      printable(finding.message), printable(finding.code));
  text += indented(finding.evidence, 2);
  if (!finding.fix.empty()) text += indented("fix: " + finding.fix, 2);
  if (finding.fix_verified) text += indented("tried in a probe: " + finding.fix_result, 2);
  return text;
}

}  // namespace

std::string findings_text(const Report& report, const View& view) {
  std::string text;
  for (const Severity severity : {Severity::error, Severity::warning, Severity::note}) {
    if (severity == Severity::note && report.tool.command != "doctor") break;
    for (const Finding& finding : report.findings) {
      if (finding.severity == severity) text += finding_text(finding, view.palette);
    }
  }
  return text;
}

}  // namespace clvet
