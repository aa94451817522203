// clvet check: the correctness cases.
#include "probes/cli/commands.hpp"
#include "probes/cli/expectation_files.hpp"
#include "probes/cli/invocation.hpp"
#include "probes/system/files.hpp"

namespace clvet {

ExitCode check_command(const Options& options) {
  const CaseSelection selection{.level = options.level, .patterns = options.patterns};
  if (options.list_cases) return list_cases(options, selection);
  const Expectations expectations = read_expectations(options.expect);
  if (!options.write_expect.empty()) check_replaceable(options.write_expect);
  return with_probes(options, [&](Invocation& invocation) {
    check_devices(invocation, selection, jobs_for(options), expectations);
    if (!options.write_expect.empty()) write_expectations(invocation, options.write_expect);
  });
}

}  // namespace clvet
