// Takes out of a report what tells whose machine it is from.
#pragma once

#include "probes/report/report.hpp"
#include "probes/text/redactor.hpp"

namespace clvet {

/// Also knows the report's own identifiers, such as a device's UUID, and its own words.
Redactor redactor_for(const Report& report, Identity identity);

/// Redacts every text, each as its use demands, and drops the properties that are identifiers.
/// A second pass changes nothing.
Report redacted(Report report, const Identity& identity);
Result redacted(Result result, const Redactor& redactor);

}  // namespace clvet
