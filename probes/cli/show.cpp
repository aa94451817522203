// clvet show: a saved report in any format.
#include "probes/cli/commands.hpp"
#include "probes/cli/output.hpp"
#include "probes/cli/report_files.hpp"

namespace clvet {

ExitCode show_command(const Options& options) {
  // The report's own verdict is in what is printed: converting a failed run's report is no failure.
  return print_report(read_report(options.saved_report), options) ? ExitCode::ok
                                                                  : ExitCode::incomplete;
}

}  // namespace clvet
