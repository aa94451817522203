// What a run's probes may take of the machine.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "probes/report/report.hpp"
#include "probes/runner/child.hpp"

namespace clvet {

/// One probe a processor, up to 8. Where the host and every device have the memory, up to 12, or 32
/// for CPUs. Fewer where they lack it, but never none.
std::size_t suitable_jobs(const std::vector<Icd>& icds, std::size_t processors,
                          std::uint64_t spare_memory);

/// Drivers leak. A probe that has grown by this much is replaced between batches.
std::size_t most_growth(std::size_t jobs, std::uint64_t spare_memory);

/// How many probes may list devices or run a first kernel side by side: from 1 to `most`.
std::size_t affordable_probes(std::size_t most);

/// Makes a probe's malloc ask for huge pages, which not every kernel gives unasked. Touching small
/// ones would take a sixth of a benchmark's time. The user's own setting wins.
EnvironmentChanges huge_page_variables();

}  // namespace clvet
