// What a command does where probes of several architectures are installed, or one is emulated.
#pragma once

#include <vector>

#include "probes/cli/invocation.hpp"

namespace clvet {

/// Throws UsageError for an `--arch` that has no probe.
void check_architectures(const DeviceSelection& selection);

/// Lists the chosen ICDs with `list`, but for those that their architecture's programs cannot
/// reach. These get a finding in `setup.absences`. Fills in `setup.others`.
std::vector<Icd> list_reachable(const Invocation& invocation, Setup& setup, std::vector<Icd> chosen,
                                const std::function<std::vector<Icd>(std::vector<Icd>)>& list);

/// Moves the other architectures' ICDs from `setup.icds` to `setup.others`.
void part_by_architecture(Setup& setup);

/// Notes on each figure of an emulated device that it means nothing.
void disown_emulated_figures(Report& report);

}  // namespace clvet
