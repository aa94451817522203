#include "probes/runner/progress.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "probes/system/files.hpp"
#include "probes/text/wording.hpp"

namespace clvet {
namespace {

constexpr const char* wipe = "\r\x1b[K";

std::string clock_text(double seconds) {
  const auto whole = static_cast<long>(seconds);
  return fmt::format("{}:{:02}", whole / 60, whole % 60);
}

/// Cut to one line of the terminal, or it could not be wiped.
std::string fitted(std::string text) {
  winsize size{};
  const bool known = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
  std::replace_if(
      text.begin(), text.end(), [](unsigned char letter) { return letter >= 0x80; }, '?');
  return text.substr(0, (known ? size.ws_col : 80U) - 1U);
}

}  // namespace

std::string time_text(double seconds_spent, double fraction_done) {
  if (fraction_done < 0.02) return clock_text(seconds_spent) + " spent";
  return fmt::format("{:.0f}%, about {} left", 100 * fraction_done,
                     clock_text(1 + seconds_spent * (1 - fraction_done) / fraction_done));
}

Progress::Progress() {
  if (isatty(STDERR_FILENO) != 0 && environment_value("TERM") != "dumb") {
    drawer_ = std::thread(&Progress::draw_until_stopped, this);
  }
}

Progress::~Progress() {
  if (!drawer_.joinable()) return;
  {
    const std::lock_guard lock(mutex_);
    stopped_ = true;
  }
  wake_.notify_one();
  drawer_.join();
}

void Progress::set_activity(std::string activity) {
  const std::lock_guard lock(mutex_);
  activity_ = std::move(activity);
}

void Progress::set_fraction(double done) {
  const std::lock_guard lock(mutex_);
  fraction_ = done;
}

void Progress::draw_until_stopped() {
  const auto start = std::chrono::steady_clock::now();
  bool drawn = false;
  std::unique_lock lock(mutex_);
  while (!wake_.wait_for(lock, std::chrono::milliseconds(500), [this] { return stopped_; })) {
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
    const std::string line = time_text(spent.count(), fraction_) + "  " + printable(activity_);
    // A terminal that has stopped taking output must not stop the run.
    lock.unlock();
    std::fputs((wipe + fitted(line)).c_str(), stderr);
    drawn = true;
    lock.lock();
  }
  if (drawn) std::fputs(wipe, stderr);
}

}  // namespace clvet
