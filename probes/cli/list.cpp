// clvet list: every ICD, platform and device.
#include "probes/cli/commands.hpp"
#include "probes/cli/invocation.hpp"

namespace clvet {

ExitCode list_command(const Options& options) { return with_probes(options, list_installed); }

}  // namespace clvet
