// END - START against the host's clock. Load only ever makes the host wait longer, so a duration
// that is too long fails at once, and one that is too short only when waiting cannot explain it.
#include <algorithm>

#include "suites/opencl/events/commands.hpp"
#include "suites/opencl/events/profile.hpp"

namespace clvet::opencl::events {
namespace {

/// A kernel whose work can grow from microseconds on a simulator to seconds on a large GPU.
class Workload {
 public:
  explicit Workload(Device& device)
      : queue_(device.make_queue(CL_QUEUE_PROFILING_ENABLE)),
        buffer_(device.upload(std::array<cl_uint, 2>{})),
        kernel_(make_relay(device)) {
    run(1);  // Some drivers compile at the first launch.
  }

  static constexpr cl_ulong most = cl_ulong{1} << 40U;

  /// Loops are kept short, since llvmpipe ends any after 65,535 rounds.
  Profile run(cl_ulong work) const {
    const cl_ulong rounds = std::min<cl_ulong>(work, 1U << 14U);
    kernel_.set_arguments(buffer_, buffer_, cl_uint{0}, static_cast<cl_uint>(rounds));
    const Range range{.global = {static_cast<std::size_t>(work / rounds)}, .local = {1}};
    return profile([&] {
      Event done;
      queue_.launch(kernel_, range, &done);
      return done;
    });
  }

 private:
  Queue queue_;
  Buffer buffer_;
  Kernel kernel_;
};

/// The work doubles until two runs agree with the host, or until it dwarfs any delay.
void times_a_kernel(Device& device) {
  constexpr double long_enough = 20 * millisecond;
  constexpr double beyond_doubt = 250 * millisecond;
  const Workload workload(device);
  int agreements = 0;
  int disagreements = 0;
  for (cl_ulong work = 1024; work <= Workload::most;) {
    const Profile run = workload.run(work);
    expect_within_wait(device, run, start);
    const double took = run.between(start, end);
    const std::string figures = fmt::format(
        "the host waited {} for the kernel, {} END - START is {}", time_text(run.waited()),
        took < 0.8 * run.waited() ? "but" : "and", time_text(took));
    if (run.waited() >= long_enough && took + timer_resolution(device) >= 0.8 * run.waited()) {
      if (++agreements == 2) return device.note(figures);
    } else if (run.waited() >= beyond_doubt && workload.run(1).waited() < run.waited() / 20) {
      // A reproducer has one try, so it demands only enough to tell this driver from a good one.
      const double telling = std::min(0.8, 1.3 * took / run.waited() + 0.02);
      if (++disagreements == 4) throw WrongDuration(figures, run, telling);
    } else {
      work *= 2;
    }
  }
  fail("no kernel kept the host waiting for long, not even one of 2^40 steps");
}

using Transfer = void (*)(const Call&, const std::array<Buffer, 2>&, std::span<std::uint8_t> host);

void read(const Call& call, const std::array<Buffer, 2>& buffers, std::span<std::uint8_t> host) {
  call.api.clEnqueueReadBuffer(call.queue, buffers[0], call.blocking, 0, host.size(), out(host),
                               call.count, call.list, call.event);
}

void write(const Call& call, const std::array<Buffer, 2>& buffers, std::span<std::uint8_t> host) {
  call.api.clEnqueueWriteBuffer(call.queue, buffers[0], call.blocking, 0, host.size(), in(host),
                                call.count, call.list, call.event);
}

void copy(const Call& call, const std::array<Buffer, 2>& buffers, std::span<std::uint8_t> host) {
  call.api.clEnqueueCopyBuffer(call.queue, buffers[0], buffers[1], 0, 0, host.size(), call.count,
                               call.list, call.event);
}

/// A driver may stage a transfer outside START and END, so this catches only gross errors.
template <Transfer Enqueue>
void times_a_transfer(Device& device) {
  const cl_ulong room = device.query<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE) / 2;
  Bytes host =
      device.random().bytes(static_cast<std::size_t>(std::min<cl_ulong>(16U << 20U, room)));
  const std::array buffers{device.upload(host), device.upload(host)};
  device.queue().finish();
  const Queue queue = device.make_queue(CL_QUEUE_PROFILING_ENABLE);
  const FinishOnExit finish(queue);
  const auto run = [&](std::size_t size) {
    return profile([&] {
      Event done(device.api());
      Enqueue({device.api(), queue, CL_FALSE, 0, nullptr, done.receive()}, buffers,
              std::span(host).first(size));
      return done;
    });
  };
  // The least of several: one small transfer that load held up would excuse any duration.
  double overhead = run(4).waited();
  for (int i = 0; i < 4; ++i) overhead = std::min(overhead, run(4).waited());
  for (int attempts_left = 10;;) {
    const Profile large = run(host.size());
    expect_within_wait(device, large, start);
    const double took = large.between(start, end);
    if (20 * (took + timer_resolution(device)) >= large.waited() - 2 * overhead) return;
    if (--attempts_left > 0) continue;
    throw WrongDuration(fmt::format("the host waited {} for {} bytes, but END - START is {}",
                                    time_text(large.waited()), host.size(), time_text(took)),
                        large, std::min(0.05, 2 * took / large.waited() + 0.001));
  }
}

void declare(Registry& registry) {
  registry.add({"events/profiling/kernel-duration", profiling_spec, Level::standard,
                &Device::require_compiler},
               times_a_kernel);
  registry.add({"events/profiling/transfer-duration/read", profiling_spec}, times_a_transfer<read>);
  registry.add({"events/profiling/transfer-duration/write", profiling_spec},
               times_a_transfer<write>);
  registry.add({"events/profiling/transfer-duration/copy", profiling_spec}, times_a_transfer<copy>);
}

const Registration registration(declare);

}  // namespace
}  // namespace clvet::opencl::events
