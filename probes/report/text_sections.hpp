// The sections of the text format, each empty when it has nothing to say, and the phrases that the
// other formats share with it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "probes/report/formats.hpp"

namespace clvet {

std::string findings_text(const Report& report, const View& view);
std::string devices_text(const Report& report, const View& view);
std::string results_text(const Report& report, const View& view);
std::string totals_text(const Report& report, const View& view);
std::string measurements_text(const Report& report, const View& view);

/// These are single lines, and not yet escaped.
std::string summary_of(const Host& host);
std::string summary_of(const ListedDevice& device);
/// The ICD's file, library and package, and how it was enabled.
std::string origin_of(const Icd& icd);
/// clvet's version, the command, and what chose the cases.
std::string run_summary(const Report& report);
/// How the figure was reached.
std::vector<std::string> remarks_on(const Measurement& figure);

/// `66.12 TFLOP/s`, `5.300 us`.
std::string quantity(double value, std::string_view unit);

std::vector<const Finding*> gravest_first(const std::vector<Finding>& findings);

/// These are printable lines.
std::string finding_text(const Finding& finding, const Palette& palette);
/// A finding's evidence and fix.
std::string remedy_text(const Finding& finding, std::size_t indent);
/// All that is known of a failure, and the command that runs it again.
std::string failure_text(const Result& result, const Icd& icd, const Tool& tool,
                         std::size_t indent);

}  // namespace clvet
