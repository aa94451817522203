// clvet: loads no driver, starts probes, and builds one report from what they send.
#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <exception>

#include "probes/cli/named_files.hpp"
#include "probes/cli/options.hpp"
#include "probes/cli/output.hpp"
#include "probes/runner/supervisor.hpp"

namespace clvet {
namespace {

/// A closed standard stream would lend its number to the next file, which would then get prints.
void occupy_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
}

ExitCode run(int argument_count, const char* const* arguments) {
  try {
    const std::optional<Options> options = parse_command_line(argument_count, arguments);
    if (!options) return ExitCode::ok;
    check_named_files(*options);
    return options->run(*options);
  } catch (const UsageError& error) {
    complain(error.what());
    return ExitCode::usage;
  } catch (const std::exception& error) {
    complain(error.what());
    return ExitCode::incomplete;
  } catch (const Interrupted&) {
    return ExitCode::incomplete;
  }
}

}  // namespace
}  // namespace clvet

int main(int argc, char** argv) {
  clvet::occupy_closed_streams();
  // A write that fails must end in exit 3, after the clean-up.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  return static_cast<int>(clvet::run(argc, argv));
}
