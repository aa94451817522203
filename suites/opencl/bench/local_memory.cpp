// memory/local: the rate at which work-items read local memory.
#include <algorithm>
#include <bit>
#include <memory>
#include <numeric>

#include "suites/opencl/bench/benchmark.hpp"
#include "suites/opencl/bench/ledger.hpp"
#include "suites/opencl/bench/local_memory.cl.hpp"
#include "suites/opencl/bench/stopwatch.hpp"
#include "suites/opencl/bench/variants.hpp"

namespace clvet::opencl::bench {
namespace {

/// For the widest vector in the most chains.
constexpr cl_ulong least_tile_bytes = 512;

std::vector<cl_uint> make_tile(Device& device) {
  const auto room = device.query<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE) / 2;
  require(room >= least_tile_bytes, "1 KiB of local memory");
  const auto bytes = std::bit_floor(std::min<std::uint64_t>(room, 8 * kibibyte));
  std::vector<cl_uint> tile = device.random().integers<cl_uint>(bytes / sizeof(cl_uint));
  // An odd sum changes with any number of laps that are left out.
  tile[0] += 1 - std::accumulate(tile.begin(), tile.end(), cl_uint{0}) % 2;
  return tile;
}

class TileReads {
 public:
  explicit TileReads(Device& device)
      : tile_(make_tile(device)),
        units_(compute_units(device)),
        seconds_(peak_run_seconds(device)),
        items_(saturating_items(device)),
        variants_(device, fmt::format("#define TILE_WORDS {}u", tile_.size()),
                  embedded::local_memory_cl, memory_widths(device), {8, 4}),
        stopwatch_(device),
        data_(device.upload(tile_)),
        ledger_(device, stopwatch_.queue(), items_) {}

  std::vector<Knob> knobs() const { return variants_.knobs(); }

  /// A unit of size is one lap of one work-item.
  Workload workload(Shape shape) {
    const auto kernel = std::make_shared<Kernel>(variants_.kernel("read_local", shape));
    const std::size_t turns_a_lap = tile_.size() / (shape.width * shape.chains);
    return {.run = [this, kernel, shape](std::uint64_t size) { return run(*kernel, shape, size); },
            .least = shape.group * units_,
            .most = std::uint64_t{items_} * (most_loop_turns / turns_a_lap),
            .seconds = seconds_,
            .amount = static_cast<double>(tile_.size() * sizeof(cl_uint)),
            .unit = "B/s",
            .settings = shape.settings()};
  }

 private:
  Timing run(const Kernel& kernel, const Shape& shape, std::uint64_t size) {
    const auto items = static_cast<std::size_t>(std::min<std::uint64_t>(size, items_));
    const auto laps = static_cast<cl_uint>(size / items);
    kernel.set_arguments(data_, ledger_, laps);
    const Timing timing = stopwatch_.time_launches(kernel, {{items}, {shape.group}});
    const cl_uint sum = laps * std::accumulate(tile_.begin(), tile_.end(), cl_uint{0});
    ledger_.expect_each("the sums of what each work-item read from local memory", items,
                        [sum](std::size_t) { return sum; });
    return timing;
  }

  std::vector<cl_uint> tile_;
  std::uint64_t units_;
  double seconds_;
  std::size_t items_;
  Variants variants_;
  Stopwatch stopwatch_;
  Buffer data_;
  Ledger ledger_;
};

Measurement measure_local(Device& device) {
  TileReads reads(device);
  const std::optional<NvidiaGpu> gpu = nvidia_gpu(device);
  return measure_peak(
      reads.knobs(),
      [&](const Choice& choice) { return reads.workload(Variants::shape_of(choice)); },
      device.level(), gpu ? std::optional(local_memory_ceiling(*gpu)) : std::nullopt);
}

void declare(Registry& registry) { add_benchmark(registry, "memory/local", measure_local); }

const Registration registration(declare);

}  // namespace
}  // namespace clvet::opencl::bench
