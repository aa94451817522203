// What a run's probes may take of the machine.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "probes/report/report.hpp"
#include "probes/runner/child.hpp"

namespace clvet {

/// One probe a processor, up to 8, or up to 12 where the host and every device have the memory.
std::size_t suitable_jobs(const std::vector<Icd>& icds, std::size_t processors,
                          std::uint64_t host_memory);

/// Makes a probe's malloc ask for huge pages, which not every kernel gives unasked. Touching small
/// ones would take a sixth of a benchmark's time. The user's own setting wins.
EnvironmentChanges huge_page_variables();

}  // namespace clvet
