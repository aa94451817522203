// The steps that commands are made of. Each adds to one report.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "probes/cli/options.hpp"
#include "probes/runner/case_run.hpp"
#include "probes/runner/supervisor.hpp"

namespace clvet {

/// One run of a command that starts probes.
struct Invocation {
  const Options& options;
  const Supervisor& supervisor;
  Report report;
  /// For stderr, after the report.
  std::vector<std::string> remarks;
  /// Something besides the report could not be written.
  bool output_lost = false;
};

/// Carries out the steps, even if they are cut short, prints the report and gives the exit code.
ExitCode with_probes(const Options& options, const std::function<void(Invocation&)>& steps);

/// Adds the selected ICDs and devices. If there is no such device, remarks on what there is.
void find_devices(Invocation& invocation);

/// Finds the devices and runs the selected cases on them.
void check_devices(Invocation& invocation, const CaseSelection& selection, std::size_t jobs,
                   const Expectations& expectations = {});

/// As many jobs as `--jobs` says, or as suit the machine.
std::size_t jobs_for(const Options& options);

/// `--list`: prints the selected cases' names.
ExitCode list_cases(const Options& options, const CaseSelection& selection);

}  // namespace clvet
