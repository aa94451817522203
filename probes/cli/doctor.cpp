// clvet doctor: what is wrong, why, and the fix.
#include "probes/cli/commands.hpp"
#include "probes/cli/invocation.hpp"

namespace clvet {

ExitCode doctor_command(const Options& options) { return with_probes(options, examine_installed); }

}  // namespace clvet
