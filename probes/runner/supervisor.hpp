// What all the probes of one run share, and the promise that none outlives it.
#pragma once

#include <csignal>
#include <set>
#include <string>

#include "probes/system/descriptor.hpp"
#include "suites/framework/host_limits.hpp"

namespace clvet {

/// Make one before any thread. While it lives, SIGINT, SIGTERM and SIGHUP only ask the run to
/// stop. When it goes, so does every process and temporary file that drivers left behind.
class Supervisor {
 public:
  /// Throws std::runtime_error if the probe is not installed.
  Supervisor();
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;
  ~Supervisor();

  const std::string& probe_program() const { return probe_program_; }
  /// The probes' TMPDIR. Empty when the user's is unusable, which probes then meet as it is.
  const std::string& scratch_folder() const { return scratch_folder_; }
  /// The probes' current folder, which is never the user's: drivers drop files there. With no
  /// scratch folder it is one that nobody can write to.
  std::string working_folder() const { return scratch_folder_.empty() ? "/proc" : scratch_folder_; }
  const HostLimits& limits() const { return limits_; }

  bool interrupted() const;
  /// Becomes readable, and stays so, once the run is interrupted.
  int interrupt_descriptor() const { return signals_.get(); }

 private:
  std::string probe_program_;
  /// A shell that execs clvet hands over its own children, which are not the drivers'.
  std::set<pid_t> inherited_children_;
  sigset_t earlier_mask_{};
  Descriptor signals_;
  std::string scratch_folder_;
  HostLimits limits_;
};

/// Thrown out of any wait for a probe once the run is interrupted.
struct Interrupted {};

}  // namespace clvet
