// clvet with no command: the doctor, the list and the smoke check, on one screen.
#include "probes/cli/commands.hpp"
#include "probes/cli/expectation_files.hpp"
#include "probes/cli/invocation.hpp"

namespace clvet {

ExitCode overview_command(const Options& options) {
  return with_probes(options, [](Invocation& invocation) {
    check_devices(invocation, {.level = Level::smoke}, read_expectations({known_defects}),
                  examine_what_programs_get);
  });
}

}  // namespace clvet
