// The sections of the text format, each empty when it has nothing to say, and the phrases that the
// other formats share with it.
#pragma once

#include <string>
#include <vector>

#include "probes/text/phrases.hpp"
#include "probes/verdict/judgement.hpp"
#include "probes/views/formats.hpp"

namespace clvet {

std::string findings_text(const Report& report, const View& view);
std::string devices_text(const Report& report, const View& view);
std::string results_text(const Report& report, const View& view);
std::string totals_text(const Report& report, const View& view);
std::string measurements_text(const Report& report, const View& view);

/// These are single lines, and not yet escaped.
/// The ICD's file, library and package, and how it was enabled.
std::string origin_of(const Icd& icd);
/// How the figure was reached.
std::vector<std::string> remarks_on(const Measurement& figure);

/// These are printable lines.
std::string finding_text(const Finding& finding, const Palette& palette);
/// A finding's evidence and fix.
std::string remedy_text(const Finding& finding, std::size_t indent);
/// All that is known of a failure, and the command that runs it again.
std::string failure_text(const Result& result, const Icd& icd, const Tool& tool,
                         std::size_t indent);

}  // namespace clvet
