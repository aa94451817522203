// clvet check: the correctness cases.
#include "probes/cli/commands.hpp"
#include "probes/cli/invocation.hpp"

namespace clvet {

ExitCode check_command(const Options& options) {
  const CaseSelection selection{.level = options.level, .patterns = options.patterns};
  if (options.list_cases) return list_cases(options, selection);
  return with_probes(options, [&](Invocation& invocation) {
    check_devices(invocation, selection, jobs_for(options));
  });
}

}  // namespace clvet
