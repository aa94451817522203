// A queue whose commands are timed on both the device's clock and the host's.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <utility>

#include "suites/framework/sampling.hpp"
#include "suites/opencl/calls/device.hpp"

namespace clvet::opencl::bench {

/// A command's profile, in nanoseconds.
struct Stamps {
  cl_ulong queued = 0;
  cl_ulong submitted = 0;
  cl_ulong started = 0;
  cl_ulong ended = 0;
};

/// Empty when the driver has no profile of the command.
std::optional<Stamps> stamps_of(const Event& event);
/// Zero unless `to` is the later one.
double seconds_between(cl_ulong from, cl_ulong to);
/// Waits for the command, and fails unless it is then done: a wait that ends early would make any
/// device look fast. clFinish will not do, since rusticl 22.3's returns at once after a flush.
void wait_for(const Event& event);

class Stopwatch {
 public:
  /// Enqueues the command with this index; `done` is the enqueue's last argument.
  using Enqueue = std::function<void(std::size_t index, Parameter<cl_event*> done)>;

  explicit Stopwatch(Device& device);
  /// A queue without profiling leaves only the host's clock.
  explicit Stopwatch(Queue queue) : queue_(std::move(queue)), last_(queue_.api()) {}

  const Queue& queue() const { return queue_; }

  /// Drains the queue, and times `count` commands from the first one's start to the last one's end.
  Timing time(std::size_t count, const Enqueue& enqueue);
  Timing time_launches(const Kernel& kernel, const Range& range, std::size_t count = 1);
  /// Of the last command that was timed.
  const Event& last_event() const { return last_; }

 private:
  Queue queue_;
  Event last_;
};

}  // namespace clvet::opencl::bench
