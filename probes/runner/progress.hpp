// One line on a terminal that says how far a long run is, and how long it has left.
#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

namespace clvet {

/// `1:05 left`, or the time spent while too little is done to tell.
std::string time_text(double seconds_spent, double fraction_done);

/// Shows nothing unless stderr is a terminal, or in the first half second. Safe to share.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  /// Wipes the line.
  ~Progress();

  void set_activity(std::string activity);
  void set_fraction(double done);

 private:
  void draw_until_stopped();

  std::mutex mutex_;
  std::condition_variable wake_;
  bool stopped_ = false;
  std::string activity_;
  double fraction_ = 0;
  std::thread drawer_;
};

}  // namespace clvet
