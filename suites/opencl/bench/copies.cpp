// memory/copy/…: the driver's own copies between buffers, counting bytes read and bytes written.
#include <array>

#include "suites/opencl/bench/streams.hpp"

namespace clvet::opencl::bench {
namespace {

using Copy = Timing (*)(Stopwatch&, cl_mem from, cl_mem to, std::size_t bytes);

Timing copy_whole(Stopwatch& stopwatch, cl_mem from, cl_mem to, std::size_t bytes) {
  const Queue& queue = stopwatch.queue();
  return stopwatch.time(1, [&](std::size_t, Parameter<cl_event*> done) {
    queue.api().clEnqueueCopyBuffer(queue, from, to, 0, 0, bytes, 0, nullptr, done);
  });
}

/// The left half of every row and then the right half, so that neither is one run of bytes.
Timing copy_halves(Stopwatch& stopwatch, cl_mem from, cl_mem to, std::size_t bytes) {
  constexpr std::size_t pitch = 128 * kibibyte;
  const Queue& queue = stopwatch.queue();
  const std::array<std::size_t, 3> region{pitch / 2, bytes / pitch, 1};
  return stopwatch.time(2, [&](std::size_t half, Parameter<cl_event*> done) {
    const std::array<std::size_t, 3> origin{half * region[0], 0, 0};
    queue.api().clEnqueueCopyBufferRect(queue, from, to, in(origin), in(origin), in(region), pitch,
                                        0, pitch, 0, 0, nullptr, done);
  });
}

Measurement measure_copies(Device& device, Copy copy) {
  Streams streams(device);
  PatternedBuffer source = streams.make_buffer();
  const Buffer target = streams.make_buffer().buffer;
  const Workload workload = streams.workload(2, [&](std::uint64_t bytes) {
    const Timing writing = streams.write(source, bytes, streams.best_guess());
    const Timing timing =
        copy(streams.stopwatch(), source.buffer, target, static_cast<std::size_t>(bytes));
    return timing.beside(writing).beside(
        streams.expect_pattern("the buffer that was copied to", target, source));
  });
  Measurement rate = measure_rate(workload, figure_effort(device.level()));
  rate.ceiling = rated_memory_ceiling(device.query_text(CL_DEVICE_NAME));
  return rate;
}

void declare(Registry& registry) {
  add_benchmark(registry, "memory/copy/buffer",
                [](Device& device) { return measure_copies(device, copy_whole); });
  add_benchmark(registry, "memory/copy/rectangle",
                [](Device& device) { return measure_copies(device, copy_halves); });
}

const Registration registration(declare);

}  // namespace
}  // namespace clvet::opencl::bench
