// Parts of a report in a few words. These are single lines, and not yet escaped.
#pragma once

#include <string>
#include <string_view>

#include "probes/report/report.hpp"

namespace clvet {

std::string summary_of(const Host& host);
std::string summary_of(const ListedDevice& device);
/// clvet's version, the command, and what chose the cases.
std::string run_summary(const Report& report);

/// `66.12 TFLOP/s`, `5.300 us`.
std::string quantity(double value, std::string_view unit);

}  // namespace clvet
