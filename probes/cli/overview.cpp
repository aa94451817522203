// clvet with no command: the doctor, the list and the smoke check, on one screen.
#include "probes/cli/commands.hpp"
#include "probes/cli/expectation_files.hpp"
#include "probes/cli/invocation.hpp"

namespace clvet {
namespace {

/// The verdict is on what programs get. A finding tells of any driver that they miss.
void examine_what_programs_get(Invocation& invocation) {
  const Setup setup = examine_machine(invocation);
  std::erase_if(invocation.report.icds, [&setup](const Icd& icd) { return !setup.in_use(icd); });
}

}  // namespace

ExitCode overview_command(const Options& options) {
  return with_probes(options, [&options](Invocation& invocation) {
    check_devices(invocation, {.level = Level::smoke}, jobs_for(options),
                  read_expectations({known_defects}), examine_what_programs_get);
  });
}

}  // namespace clvet
