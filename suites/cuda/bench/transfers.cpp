// transfer/…: copies between the host and the GPU, against the size of one.
#include <algorithm>

#include "suites/cuda/bench/gpu.hpp"

namespace clvet::cuda::bench {
namespace {

/// Each copy starts a page further into the source, so that one that is skipped leaves stale data.
constexpr std::size_t page = 4096;
constexpr std::size_t pages_of_slack = 251;

Measurement measure_transfers(Device& device, bool to_device, bool pinned) {
  const std::size_t most = affordable_bytes(device, (pinned ? 256 : 64) * mebibyte);
  const std::size_t room = most + page * pages_of_slack;
  const Bytes data = device.random().bytes(room);
  Bytes pageable = pinned ? Bytes() : data;
  const PinnedMemory locked = pinned ? device.allocate_pinned(room) : PinnedMemory();
  const std::span<std::uint8_t> host = pinned ? locked.first(room) : std::span(pageable);
  std::ranges::copy(data, host.begin());
  const DeviceMemory memory = device.upload(data);
  const Stream& stream = device.stream();
  const Stopwatch stopwatch(device);

  std::size_t turn = 0;
  const auto at_size = [&](std::uint64_t size, const Effort& effort) {
    std::size_t offset = 0;
    const auto run = [&] {
      offset = page * (1 + turn++ % pages_of_slack);
      const Timing timing = stopwatch.time([&] {
        if (to_device) {
          device.api().cuMemcpyHtoDAsync(memory, &host[offset], size, stream);
        } else {
          device.api().cuMemcpyDtoHAsync(host.data(), memory.get() + offset, size, stream);
        }
      });
      // The driver stages pageable memory on the host, where the GPU's clock does not see it.
      return pinned ? timing : Timing{timing.host};
    };
    run();
    Measurement figure = as_rate(sample(run, effort), static_cast<double>(size), "B/s");
    const Bytes got = to_device ? stream.read(memory, size) : Bytes();
    expect_same_bytes(fmt::format("the target after copies of {} bytes", size),
                      to_device ? std::span(got) : host.first(size),
                      std::span(data).subspan(offset, size));
    return figure;
  };
  return measure_curve(sweep_sizes(page, most, device.level()), at_size, device.level());
}

void declare(Registry& registry) {
  for (const bool pinned : {false, true}) {
    for (const bool to_device : {true, false}) {
      add_benchmark(
          registry,
          fmt::format("transfer/{}{}", to_device ? "write" : "read", pinned ? "-pinned" : ""),
          [=](Device& device) { return measure_transfers(device, to_device, pinned); });
    }
  }
}

const Registration registration(declare);

}  // namespace
}  // namespace clvet::cuda::bench
