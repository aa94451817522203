// memory/working-set/…: bandwidth and latency against the memory in use, which shows the caches.
#include <algorithm>

#include "suites/opencl/bench/chase.cl.hpp"
#include "suites/opencl/bench/streams.hpp"

namespace clvet::opencl::bench {
namespace {

constexpr std::uint64_t least_working_set = 16 * kibibyte;
constexpr std::uint64_t largest_working_set = 1024 * mebibyte;
/// There are many points, so each is kept short.
constexpr double point_seconds = brief_run_seconds / 2;

/// `fill` prepares that many bytes; `at` measures on the first so many of them.
Measurement measure_sets(const Device& device, const std::function<Timing(std::uint64_t)>& fill,
                         const std::function<Measurement(std::uint64_t, const Effort&)>& at) {
  const std::uint64_t most = std::min(bytes_past_caches(device), largest_working_set);
  const std::uint64_t largest = fitting_size(
      {.run = fill, .least = Streams::least_bytes, .most = most, .seconds = longest_run_seconds});
  Measurement figure =
      measure_curve(sweep_sizes(least_working_set, largest, device.level()), at, device.level());
  note_footprint(figure, largest, most);
  return figure;
}

Measurement measure_bandwidth(Device& device) {
  Streams streams(device);
  PatternedBuffer source = streams.make_buffer();
  // One chain, since several would meet on the same lines of a small set.
  Walk walk = streams.best_guess();
  walk.shape.chains = 1;
  const auto fill = [&](std::uint64_t bytes) { return streams.write(source, bytes, walk); };
  return measure_sets(device, fill, [&](std::uint64_t set, const Effort& effort) {
    // An odd number of stretches: a sum that is taken 2^n times loses n of its bits.
    const Workload workload{
        .run =
            [&](std::uint64_t stretches) {
              return streams.read(source, (stretches | 1U) * Streams::least_bytes, set, walk);
            },
        .least = std::max<std::uint64_t>(set / Streams::least_bytes, 1),
        .most = Streams::most_passes * streams.most_bytes() / Streams::least_bytes,
        .seconds = point_seconds};
    const std::uint64_t stretches = fitting_size(workload) | 1U;
    return as_rate(sample([&] { return workload.run(stretches); }, effort),
                   static_cast<double>(stretches * Streams::least_bytes), "B/s");
  });
}

/// One work-item, each of whose loads waits for the one before.
class Chase {
 public:
  static constexpr cl_uint loads_a_round = 31;

  explicit Chase(Device& device)
      : stopwatch_(device),
        program_(device.build(
            fmt::format("#define LINE_WORDS {}u\n#define MULTIPLIER {}u\n#define INCREMENT {}u\n"
                        "#define LOADS_A_ROUND {}\n{}",
                        line_bytes / sizeof(cl_uint), multiplier, increment, loads_a_round,
                        embedded::chase_cl))),
        link_(program_.kernel("link_lines")),
        chase_(program_.kernel("chase")),
        group_(allowed_group(device, link_, 64)),
        lines_(device.make_buffer(
            CL_MEM_READ_WRITE,
            static_cast<std::size_t>(std::min(bytes_past_caches(device), largest_working_set)))),
        ledger_(device, stopwatch_.queue(), 1) {}

  Timing link(std::uint64_t bytes) {
    mask_ = static_cast<cl_uint>(bytes / line_bytes - 1);
    line_ = 0;
    link_.set_arguments(lines_, mask_);
    return stopwatch_.time_launches(link_, {{std::size_t{mask_} + 1}, {group_}});
  }

  /// Goes on from where the last run ended, so that it does not find that run's lines in a cache.
  Timing run(cl_uint rounds) {
    chase_.set_arguments(lines_, line_, rounds, ledger_);
    const Timing timing = stopwatch_.time_launches(chase_, {{1}, {1}});
    for (cl_uint i = 0; i < rounds * loads_a_round; ++i) {
      line_ = (line_ * multiplier + increment) & mask_;
    }
    ledger_.expect_total("the end of a chase through linked lines", line_ + rounds);
    return timing;
  }

 private:
  /// Two lines of most CPUs, which fetch them in pairs, and one of most GPUs.
  static constexpr std::size_t line_bytes = 128;
  /// These give the full period for every power of two.
  static constexpr cl_uint multiplier = 1664525;
  static constexpr cl_uint increment = 1013904223;

  Stopwatch stopwatch_;
  Program program_;
  Kernel link_;
  Kernel chase_;
  std::size_t group_;
  Buffer lines_;
  Ledger ledger_;
  cl_uint mask_ = 0;
  cl_uint line_ = 0;
};

Measurement measure_latency(Device& device) {
  Chase chase(device);
  const Workload workload{
      .run = [&](std::uint64_t rounds) { return chase.run(static_cast<cl_uint>(rounds)); },
      .most = most_loop_turns,
      .seconds = point_seconds,
      .amount = Chase::loads_a_round};
  return measure_sets(
      device, [&](std::uint64_t bytes) { return chase.link(bytes); },
      [&](std::uint64_t set, const Effort& effort) {
        chase.link(set);
        return seconds_each(measure_rate(workload, effort));
      });
}

void declare(Registry& registry) {
  add_benchmark(registry, "memory/working-set/bandwidth", measure_bandwidth);
  add_benchmark(registry, "memory/working-set/latency", measure_latency);
}

const Registration registration(declare);

}  // namespace
}  // namespace clvet::opencl::bench
