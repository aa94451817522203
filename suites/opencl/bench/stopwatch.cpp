#include "suites/opencl/bench/stopwatch.hpp"

#include <array>

namespace clvet::opencl::bench {
namespace {

Queue profiling_queue(Device& device) {
  try {
    return device.make_queue(CL_QUEUE_PROFILING_ENABLE);
  } catch (const CallFailure&) {
    return device.make_queue();
  }
}

double device_seconds(const Event& first, const Event& last) {
  const std::optional<Stamps> from = stamps_of(first);
  const std::optional<Stamps> to = stamps_of(last);
  return from && to ? seconds_between(from->started, to->ended) : 0;
}

}  // namespace

std::optional<Stamps> stamps_of(const Event& event) {
  std::array<cl_ulong, 4> stamps{};
  cl_profiling_info name = CL_PROFILING_COMMAND_QUEUED;  // SUBMIT, START and END follow it.
  for (cl_ulong& stamp : stamps) {
    const cl_int status = event.api().clGetEventProfilingInfo.status(event, name++, sizeof stamp,
                                                                     out(stamp), nullptr);
    if (status != CL_SUCCESS) return std::nullopt;
  }
  return Stamps{stamps[0], stamps[1], stamps[2], stamps[3]};
}

double seconds_between(cl_ulong from, cl_ulong to) {
  return to > from ? static_cast<double>(to - from) * 1e-9 : 0;
}

void wait_for(const Event& event) {
  expect(event.get() != nullptr, "a timed command was accepted, but it has no event");
  event.api().clWaitForEvents(1, in(event.get()));
  const auto status = event.query<cl_int>(CL_EVENT_COMMAND_EXECUTION_STATUS);
  expect(status == CL_COMPLETE,
         "clWaitForEvents returned, but a timed command's status is {}, not CL_COMPLETE", status);
}

Stopwatch::Stopwatch(Device& device) : Stopwatch(profiling_queue(device)) {}

Timing Stopwatch::time(std::size_t count, const Enqueue& enqueue) {
  Event first(queue_.api());
  const Parameter<cl_event*> last = last_.receive();
  queue_.finish();
  const FinishOnExit finish(queue_);
  const HostTimer timer;
  if (count > 1) {
    enqueue(0, first.receive());
    queue_.api().clFlush(queue_);
  }
  for (std::size_t i = 1; i + 1 < count; ++i) enqueue(i, nullptr);
  enqueue(count - 1, last);
  wait_for(last_);
  const double host = timer.seconds();
  return {host, device_seconds(first.get() != nullptr ? first : last_, last_)};
}

Timing Stopwatch::time_launches(const Kernel& kernel, const Range& range, std::size_t count) {
  return time(count, [&](std::size_t, Parameter<cl_event*> done) {
    queue_.api().clEnqueueNDRangeKernel(queue_, kernel, static_cast<cl_uint>(range.global.size()),
                                        nullptr, in(range.global), in(range.local), 0, nullptr,
                                        done);
  });
}

}  // namespace clvet::opencl::bench
