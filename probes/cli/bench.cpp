// clvet bench: measurements, each with its output verified.
#include "probes/cli/commands.hpp"
#include "probes/cli/invocation.hpp"

namespace clvet {

ExitCode bench_command(const Options& options) {
  const CaseSelection selection{
      .benchmarks = true, .level = options.level, .patterns = options.patterns};
  if (options.list_cases) return list_cases(options, selection);
  // One job: a second probe would take a share of what is being measured.
  return with_probes(options,
                     [&](Invocation& invocation) { check_devices(invocation, selection, 1); });
}

}  // namespace clvet
