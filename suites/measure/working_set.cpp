#include "suites/measure/working_set.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "suites/measure/workload.hpp"

namespace clvet::methods {
namespace {

constexpr std::uint64_t least_working_set = std::uint64_t{16} << 10U;
/// There are many points, so each is kept short.
constexpr double point_seconds = brief_run_seconds / 2;

/// Two lines of most CPUs, which fetch them in pairs, and one of most GPUs.
constexpr std::uint32_t line_bytes = 128;
/// These give the full period for every power of two.
constexpr std::uint32_t multiplier = 1664525;
constexpr std::uint32_t increment = 1013904223;
constexpr std::uint32_t loads_a_round = 31;

/// `fill` prepares that many bytes; `at` measures on the first so many of them.
Measurement measure_sets(std::uint64_t most, double seconds,
                         const std::function<Timing(std::uint64_t)>& fill,
                         const std::function<Measurement(std::uint64_t, const Effort&)>& at,
                         Level level) {
  const std::uint64_t largest =
      fitting_size({.run = fill, .least = stretch_bytes, .most = most, .seconds = seconds});
  Measurement figure = measure_curve(sweep_sizes(least_working_set, largest, level), at, level);
  note_footprint(figure, largest, most);
  return figure;
}

}  // namespace

Measurement measure_set_bandwidth(const SetReads& reads, Level level) {
  const auto at_set = [&](std::uint64_t set, const Effort& effort) {
    // An odd number of stretches: a sum that is taken 2^n times loses n of its bits.
    const auto run = [&](std::uint64_t stretches) {
      return reads.read((stretches | 1U) * stretch_bytes, set);
    };
    const std::uint64_t stretches =
        1U | fitting_size({.run = run,
                           .least = std::max<std::uint64_t>(set / stretch_bytes, 1),
                           .most = reads.longest_read / stretch_bytes,
                           .seconds = point_seconds});
    return as_rate(sample([&] { return run(stretches); }, effort),
                   static_cast<double>(stretches * stretch_bytes), "B/s");
  };
  const auto fill = [&](std::uint64_t bytes) {
    const Timing timing = reads.fill(bytes);
    return timing.beside(reads.read(bytes, bytes));
  };
  return measure_sets(reads.most_set, reads.seconds, fill, at_set, level);
}

std::string Chase::macros() {
  return fmt::format(
      "#define LINE_WORDS {}u\n#define NEXT_LINE(line) (line * {}u + {}u)\n"
      "#define LOADS_A_ROUND {}\n",
      line_bytes / sizeof(std::uint32_t), multiplier, increment, loads_a_round);
}

Measurement measure_set_latency(const Chase& chase, Ledger& ledger, Level level) {
  std::uint32_t mask = 0;
  std::uint32_t line = 0;
  const auto link = [&](std::uint64_t bytes) {
    mask = static_cast<std::uint32_t>(bytes / line_bytes - 1);
    line = 0;
    return chase.link(mask);
  };
  // Goes on from where the last run ended, so that it does not find that run's lines in a cache.
  const auto run = [&](std::uint64_t size) {
    const auto rounds = static_cast<std::uint32_t>(size);
    const Timing timing = chase.follow(line, rounds);
    for (std::uint32_t i = 0; i < rounds * loads_a_round; ++i) {
      line = (line * multiplier + increment) & mask;
    }
    ledger.expect_total("the end of a chase through linked lines", line + rounds);
    return timing;
  };
  const auto at_set = [&](std::uint64_t set, const Effort& effort) {
    link(set);
    return seconds_each(measure_rate(
        {.run = run, .most = chase.most_rounds, .seconds = point_seconds, .amount = loads_a_round},
        effort));
  };
  return measure_sets(chase.most_set, chase.seconds, link, at_set, level);
}

}  // namespace clvet::methods
