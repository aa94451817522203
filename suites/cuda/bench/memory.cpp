// memory/… and latency/…: what kernels get from memory, and what the smallest one costs.
#include <algorithm>
#include <numeric>

#include "suites/cuda/bench/gpu.hpp"
#include "suites/cuda/bench/peak_memory.cu.hpp"

namespace clvet::cuda::bench {
namespace {

using Words = std::vector<std::uint32_t>;
constexpr std::uint64_t wanted_bytes = 4096 * mebibyte;
constexpr std::uint64_t vector_bytes = 16;
constexpr std::uint32_t most_blocks_a_unit = 32;
constexpr std::uint32_t largest_block = 512;

CUfunction kernel_of(Device& device, const std::string& name) {
  return device.build(embedded::peak_memory_cu).kernel(name);
}

std::uint32_t sum_of(const Words& words) { return std::accumulate(words.begin(), words.end(), 0U); }

Ceiling memory_ceiling(const Device& device) {
  const double megahertz = device.attribute(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE) / 1000.0;
  const int bits = device.attribute(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH);
  return {2e6 * megahertz * bits / 8, fmt::format("{} bits x 2 x {:.0f} MHz", bits, megahertz)};
}

/// Memory that holds words in an arithmetic progression, which is new for each write.
class Sweeps {
 public:
  explicit Sweeps(Device& device)
      : device_(device),
        stream_(device.stream()),
        stopwatch_(device),
        units_(gpu_of(device).units),
        most_(affordable_bytes(device, wanted_bytes)),
        source_(device.allocate(most_)),
        sums_(
            device.allocate(sizeof(std::uint32_t) * units_ * most_blocks_a_unit * largest_block)) {}

  using Pass = Timing (Sweeps::*)(std::uint32_t count, const Launch& shape);

  Measurement measure(Pass pass, double directions) {
    const auto workload_for = [&](const Choice& choice) {
      const Launch shape{{units_ * choice.at("groups-a-unit")}, {choice.at("group-size")}};
      const auto run = [this, pass, shape](std::uint64_t bytes) {
        return (this->*pass)(static_cast<std::uint32_t>(bytes / vector_bytes), shape);
      };
      return Workload{.run = run,
                      .least = mebibyte,
                      .most = most_,
                      .seconds = longest_run_seconds,
                      .amount = directions,
                      .unit = "B/s",
                      .settings = {{"group-size", shape.block.x}, {"groups", shape.grid.x}},
                      .footprint = 1};
    };
    Measurement peak = measure_peak(
        {{"groups-a-unit", {16, most_blocks_a_unit, 4}}, {"group-size", {256, largest_block}}},
        workload_for, device_.level());
    peak.ceiling = memory_ceiling(device_);
    return peak;
  }

  Timing write(std::uint32_t count, const Launch& shape) {
    const Timing timing = fill(count, shape);
    verify(source_, count, shape);
    return timing;
  }

  Timing read(std::uint32_t count, const Launch& shape) {
    fill(count, shape);
    return verify(source_, count, shape);
  }

  Timing copy(std::uint32_t count, const Launch& shape) {
    if (target_.get() == 0) target_ = device_.allocate(most_);
    fill(count, shape);
    CUfunction kernel = kernel_of(device_, "copy_words");
    const Timing timing =
        stopwatch_.time([&] { stream_.launch(kernel, shape, target_, source_, count); });
    verify(target_, count, shape);
    return timing;
  }

 private:
  Timing fill(std::uint32_t count, const Launch& shape) {
    first_ = static_cast<std::uint32_t>(device_.random().next());
    step_ = static_cast<std::uint32_t>(device_.random().next()) | 1U;
    CUfunction kernel = kernel_of(device_, "write_words");
    return stopwatch_.time([&] { stream_.launch(kernel, shape, source_, count, first_, step_); });
  }

  /// Each thread's sum has a closed form, so every word is checked without crossing the bus.
  Timing verify(const DeviceMemory& memory, std::uint32_t count, const Launch& shape) {
    CUfunction kernel = kernel_of(device_, "read_words");
    const Timing timing =
        stopwatch_.time([&] { stream_.launch(kernel, shape, memory, count, sums_); });
    const std::uint64_t threads = shape.grid.count() * shape.block.count();
    Words wanted(threads);
    for (std::uint64_t thread = 0; thread < std::min<std::uint64_t>(threads, count); ++thread) {
      const std::uint64_t turns = (count - thread + threads - 1) / threads;
      const std::uint64_t indices = turns * thread + threads * (turns * (turns - 1) / 2);
      wanted[thread] =
          static_cast<std::uint32_t>(4 * turns * first_ + (16 * indices + 6 * turns) * step_);
    }
    expect_same_values("the sums of what the threads read",
                       stream_.read<std::uint32_t>(sums_, threads), wanted);
    return timing;
  }

  Device& device_;
  const Stream& stream_;
  Stopwatch stopwatch_;
  std::uint32_t units_;
  std::uint64_t most_;
  DeviceMemory source_;
  DeviceMemory target_;
  DeviceMemory sums_;
  std::uint32_t first_ = 0;
  std::uint32_t step_ = 0;
};

Measurement measure_shared(Device& device) {
  constexpr std::uint32_t block = 256;
  Words tile(4 * std::size_t{block});
  for (std::uint32_t& word : tile) word = static_cast<std::uint32_t>(device.random().next());
  const Launch shape{{16 * gpu_of(device).units}, {block}};
  const std::size_t threads = shape.grid.count() * block;
  const DeviceMemory source = device.upload(tile);
  const DeviceMemory sums = device.upload(Words(threads));
  CUfunction kernel = kernel_of(device, "read_shared");
  const Stream& stream = device.stream();
  const Stopwatch stopwatch(device);
  const auto run = [&](std::uint64_t size) {
    const auto passes = static_cast<std::uint32_t>(size);
    device.api().cuMemsetD32Async(sums, 0, threads, stream);
    const Timing timing =
        stopwatch.time([&] { stream.launch(kernel, shape, source, 33U, passes, sums); });
    expect_same_values("the sums of what the threads read",
                       stream.read<std::uint32_t>(sums, threads),
                       Words(threads, passes * sum_of(tile)));
    return timing;
  };
  Measurement figure = measure_rate({.run = run,
                                     .most = 4096,
                                     .amount = static_cast<double>(threads * block * vector_bytes),
                                     .unit = "B/s"},
                                    figure_effort(device.level()));
  figure.ceiling = local_memory_ceiling(gpu_of(device));
  return figure;
}

Measurement measure_launches(Device& device, bool one_at_a_time) {
  const DeviceMemory ticks = device.upload(Words{0});
  CUfunction kernel = kernel_of(device, "tick");
  const Stream& stream = device.stream();
  const Stopwatch stopwatch(device);
  std::uint32_t launched = 0;
  const auto launch = [&](std::uint64_t count) {
    for (std::uint64_t i = 0; i < count; ++i, ++launched) stream.launch(kernel, {}, ticks);
  };
  const auto round_trip = [&] {
    const HostTimer timer;
    launch(1);
    stream.finish();
    return Timing{timer.seconds()};
  };
  const auto in_a_row = [&](std::uint64_t count) { return stopwatch.time([&] { launch(count); }); };
  round_trip();
  // Single launches are short, and a handful of them can agree by chance.
  Effort effort = figure_effort(device.level());
  if (one_at_a_time) effort.least_samples *= 100;
  Measurement figure = one_at_a_time
                           ? sample(round_trip, effort)
                           : seconds_each(measure_rate({.run = in_a_row, .most = 512}, effort));
  expect_equal("the number of launches that ran", stream.read<std::uint32_t>(ticks, 1)[0],
               launched);
  return figure;
}

void declare(Registry& registry) {
  add_benchmark(registry, "memory/global/read",
                [](Device& device) { return Sweeps(device).measure(&Sweeps::read, 1); });
  add_benchmark(registry, "memory/global/write",
                [](Device& device) { return Sweeps(device).measure(&Sweeps::write, 1); });
  add_benchmark(registry, "memory/global/copy",
                [](Device& device) { return Sweeps(device).measure(&Sweeps::copy, 2); });
  add_benchmark(registry, "memory/local", measure_shared);
  add_benchmark(registry, "latency/roundtrip",
                [](Device& device) { return measure_launches(device, true); });
  add_benchmark(registry, "latency/back-to-back",
                [](Device& device) { return measure_launches(device, false); });
}

const Registration registration(declare);

}  // namespace
}  // namespace clvet::cuda::bench
