// The text format: the sections that suit the command, and then the verdict.
#include "probes/verdict/judgement.hpp"
#include "probes/views/text_sections.hpp"

namespace clvet {
namespace {

std::string verdict_text(const Report& report, const Palette& palette) {
  const Judgement judgement = judge(report);
  const std::string sentence = printable(judgement.sentence);
  if (judgement.code == ExitCode::ok) return palette.good(sentence) + '\n';
  return (judgement.code == ExitCode::failed ? palette.bad(sentence) : palette.doubtful(sentence)) +
         '\n';
}

}  // namespace

std::string as_text(const Report& report, const View& view) {
  const bool measured = report.tool.command == "bench";
  std::vector<std::string> sections{
      findings_text(report, view),     devices_text(report, view),
      results_text(report, view),      measured ? "" : totals_text(report, view),
      measurements_text(report, view), verdict_text(report, view.palette)};
  std::erase(sections, "");
  return join(sections, "\n");
}

}  // namespace clvet
