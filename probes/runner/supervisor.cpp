#include "probes/runner/supervisor.hpp"

#include <poll.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>
#include <thread>
#include <vector>

#include "probes/system/files.hpp"

namespace clvet {
namespace {

namespace fs = std::filesystem;

/// Relative to the program, so that an installed prefix can be moved.
std::string find_probe() {
  std::string self = real_path("/proc/self/exe");
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a chroot may have no /proc.
  if (self.empty()) self = real_path(reinterpret_cast<const char*>(getauxval(AT_EXECFN)));
  std::string probe =
      fs::path(self).parent_path().parent_path() / CLVET_PROBE_DIR / "clvet-probe-opencl";
  if (access(probe.c_str(), X_OK) != 0) {
    throw_errno("cannot run " + probe + ", which the package clvet-probes holds");
  }
  return probe;
}

sigset_t stop_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  // Under nohup, a hang-up is no request to stop.
  struct sigaction hang_up {};
  sigaction(SIGHUP, nullptr, &hang_up);
  if (hang_up.sa_handler != SIG_IGN) sigaddset(&signals, SIGHUP);
  return signals;
}

std::string make_scratch_folder() {
  const std::string parent = environment_value("TMPDIR");
  std::string folder = (parent.empty() ? "/tmp" : parent) + "/clvet-XXXXXX";
  return mkdtemp(folder.data()) != nullptr ? folder : "";
}

/// This process's children that lead or belong to another session. Those of its own session were
/// inherited across exec, from a shell, and are not the drivers'.
std::vector<pid_t> strays() {
  std::vector<pid_t> found;
  std::error_code error;
  for (fs::directory_iterator entry("/proc", error), end; !error && entry != end;
       entry.increment(error)) {
    const pid_t process = std::atoi(entry->path().filename().c_str());
    siginfo_t state{};
    const bool is_child =
        process > 0 && waitid(P_PID, process, &state, WEXITED | WNOHANG | WNOWAIT) == 0;
    if (is_child && getsid(process) != getsid(0)) found.push_back(process);
  }
  return found;
}

/// A driver's daemon escapes its probe's process group, but is handed to the subreaper.
void end_strays() {
  siginfo_t state{};
  if (waitid(P_ALL, 0, &state, WEXITED | WNOHANG | WNOWAIT) != 0) return;
  // Bounded, since a process that is stuck in the kernel cannot be killed.
  for (int round = 0; round < 200; ++round) {
    const std::vector<pid_t> processes = strays();
    if (processes.empty()) return;
    for (const pid_t process : processes) kill(process, SIGKILL);
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    for (const pid_t process : processes) waitpid(process, nullptr, WNOHANG);
  }
}

}  // namespace

Supervisor::Supervisor() : probe_program_(find_probe()) {
  const sigset_t signals = stop_signals();
  signals_ = Descriptor(signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK));
  if (!signals_.valid()) throw_errno("cannot watch for signals");
  pthread_sigmask(SIG_BLOCK, &signals, &earlier_mask_);
  // If SIGCHLD is ignored, the kernel discards how each probe ended.
  std::signal(SIGCHLD, SIG_DFL);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  scratch_folder_ = make_scratch_folder();
}

Supervisor::~Supervisor() {
  end_strays();
  std::error_code ignored;
  if (!scratch_folder_.empty()) fs::remove_all(scratch_folder_, ignored);
  signalfd_siginfo taken{};
  while (read(signals_.get(), &taken, sizeof taken) > 0) {
  }
  pthread_sigmask(SIG_SETMASK, &earlier_mask_, nullptr);
}

bool Supervisor::interrupted() const {
  pollfd signal{signals_.get(), POLLIN, 0};
  return poll(&signal, 1, 0) > 0;
}

}  // namespace clvet
