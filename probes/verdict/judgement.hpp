// What a whole report comes to: the exit code, and the sentence that ends the text.
#pragma once

#include <string>
#include <vector>

#include "probes/report/report.hpp"

namespace clvet {

enum class ExitCode { ok = 0, failed = 1, usage = 2, incomplete = 3, no_device = 77 };

struct Judgement {
  ExitCode code = ExitCode::ok;
  std::string sentence;
};

Judgement judge(const Report& report);

std::vector<const Finding*> gravest_first(const std::vector<Finding>& findings);

/// Whether a case or a driver could not be judged, because its probe was killed for want of memory.
bool ran_out_of_memory(const Report& report);

}  // namespace clvet
