// Runs a user's program as a shell would, with this process's terminal and streams.
#pragma once

#include <string>
#include <vector>

#include "probes/runner/child.hpp"

namespace clvet {

struct CommandEnd {
  /// The exit status; 128 plus the signal; 127 if there is no such program, 126 if it cannot run.
  int status = 0;
  /// Such as "exited with status 1".
  std::string words;
};

/// SIGINT, SIGTERM and SIGHUP are passed on, and throw Interrupted once the program has ended.
/// If it cannot be started, `refusal` and the reason go to stderr.
CommandEnd run_in_foreground(std::vector<std::string> command, const EnvironmentChanges& changes,
                             const std::string& refusal);

}  // namespace clvet
