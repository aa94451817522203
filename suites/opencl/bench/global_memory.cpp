// memory/global/…: the bandwidth that kernels get. A copy counts the bytes read and those written.
#include "suites/opencl/bench/streams.hpp"

namespace clvet::opencl::bench {
namespace {

using Pass = std::function<Timing(std::uint64_t bytes, const Walk&)>;

Measurement measure_bandwidth(Device& device, const Streams& streams, std::string_view kernel,
                              double passes, const Pass& pass) {
  const auto workload_for = [&](const Choice& choice) {
    const Walk walk = streams.walk_of(kernel, choice);
    Workload workload =
        streams.workload(passes, [&pass, walk](std::uint64_t bytes) { return pass(bytes, walk); });
    workload.settings = walk.shape.settings();
    workload.settings.push_back({"bytes-a-group", walk.bytes_a_group});
    return workload;
  };
  return measure_peak(streams.knobs(), workload_for, device.level(),
                      rated_memory_ceiling(device.query_text(CL_DEVICE_NAME)));
}

Measurement measure_read(Device& device) {
  Streams streams(device);
  PatternedBuffer source = streams.make_buffer();
  Timing writing;
  const double doubted = long_run_seconds(device) / 2;
  return measure_bandwidth(device, streams, "read", 1, [&](std::uint64_t bytes, const Walk& walk) {
    // A write that would stop the growth is tried again, since the first touches new pages.
    if (source.bytes < bytes || writing.host > doubted) {
      writing = streams.write(source, bytes, streams.best_guess());
    }
    return streams.read(source, bytes, bytes, walk).beside(writing);
  });
}

Measurement measure_write(Device& device) {
  Streams streams(device);
  PatternedBuffer target = streams.make_buffer();
  return measure_bandwidth(device, streams, "write", 1, [&](std::uint64_t bytes, const Walk& walk) {
    const Timing timing = streams.write(target, bytes, walk);
    return timing.beside(
        streams.expect_pattern("the buffer that a kernel wrote", target.buffer, target));
  });
}

Measurement measure_copy(Device& device) {
  Streams streams(device);
  PatternedBuffer source = streams.make_buffer();
  const Buffer target = streams.make_buffer().buffer;
  return measure_bandwidth(device, streams, "copy", 2, [&](std::uint64_t bytes, const Walk& walk) {
    const Timing writing = streams.write(source, bytes, streams.best_guess());
    const Timing timing = streams.copy(source, target, walk).beside(writing);
    return timing.beside(
        streams.expect_pattern("the buffer that a kernel copied to", target, source));
  });
}

void declare(Registry& registry) {
  add_benchmark(registry, "memory/global/read", measure_read);
  add_benchmark(registry, "memory/global/write", measure_write);
  add_benchmark(registry, "memory/global/copy", measure_copy);
}

const Registration registration(declare);

}  // namespace
}  // namespace clvet::opencl::bench
