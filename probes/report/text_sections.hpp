// The sections of the text format. Each is empty when it has nothing to say.
#pragma once

#include <string>

#include "probes/report/formats.hpp"

namespace clvet {

std::string findings_text(const Report& report, const View& view);
std::string devices_text(const Report& report, const View& view);
std::string results_text(const Report& report, const View& view);
std::string totals_text(const Report& report, const View& view);
std::string measurements_text(const Report& report, const View& view);

}  // namespace clvet
