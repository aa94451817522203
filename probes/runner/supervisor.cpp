#include "probes/runner/supervisor.hpp"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>
#include <thread>

#include "probes/system/architecture.hpp"
#include "probes/system/files.hpp"

namespace clvet {
namespace {

namespace fs = std::filesystem;

std::string find_probe() {
  std::string probe = own_architecture().probe();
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
  std::string folder = absolute_path(parent.empty() ? "/tmp" : parent) + "/clvet-XXXXXX";
  return mkdtemp(folder.data()) != nullptr ? folder : "";
}

bool is_child(idtype_t kind, pid_t process) {
  siginfo_t state{};
  return waitid(kind, process, &state, WEXITED | WNOHANG | WNOWAIT) == 0;
}

std::set<pid_t> children() {
  std::set<pid_t> found;
  if (!is_child(P_ALL, 0)) return found;
  std::error_code error;
  for (fs::directory_iterator entry("/proc", error), end; !error && entry != end;
       entry.increment(error)) {
    const pid_t process = std::atoi(entry->path().filename().c_str());
    if (process > 0 && is_child(P_PID, process)) found.insert(process);
  }
  return found;
}

/// A driver's daemon escapes its probe's process group, but is handed to the subreaper.
void end_strays(const std::set<pid_t>& spared) {
  // Bounded, since a process that is stuck in the kernel cannot be killed.
  for (int round = 0; round < 200; ++round) {
    std::set<pid_t> processes = children();
    for (const pid_t process : spared) processes.erase(process);
    if (processes.empty()) return;
    for (const pid_t process : processes) kill(process, SIGKILL);
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    for (const pid_t process : processes) waitpid(process, nullptr, WNOHANG);
  }
}

}  // namespace

Supervisor::Supervisor() : probe_program_(find_probe()), inherited_children_(children()) {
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
  end_strays(inherited_children_);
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
