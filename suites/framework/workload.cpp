#include "suites/framework/workload.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>

namespace clvet {
namespace {

/// Work on much memory is also prepared and verified on the device, perhaps by slower commands.
double seconds_taken(const Workload& workload, std::uint64_t size) {
  constexpr double commands_a_run = 3;
  const HostTimer whole;
  const double timed = workload.run(size).host;
  return workload.footprint == 0 ? timed : std::max(timed, whole.seconds() / commands_a_run);
}

/// A run may be slow once because it compiles, touches new pages or loses the processor, so one
/// that takes longer than `doubted` is tried again.
double settled_seconds(const Workload& workload, std::uint64_t size, double doubted) {
  constexpr int attempts = 3;
  double seconds = seconds_taken(workload, size);
  for (int i = 1; i < attempts && seconds > doubted; ++i) {
    seconds = std::min(seconds, seconds_taken(workload, size));
  }
  return seconds;
}

class Search {
 public:
  Search(const std::function<Workload(const Choice&)>& workload_for, Level level)
      : workload_for_(workload_for), level_(level) {}

  /// Moves `best` to the knob's fastest value.
  void turn(const Knob& knob, Choice& best) {
    for (const std::uint32_t value : knob.values) {
      if (out_of_time()) return;
      Choice candidate = best;
      candidate[knob.name] = value;
      const double to_beat = rate_of(best);
      if (rate_of(candidate) > to_beat) best = std::move(candidate);
    }
  }

 private:
  bool out_of_time() const { return timer_.seconds() > (level_ == Level::full ? 20 : 4); }

  double rate_of(const Choice& choice) {
    const auto [entry, is_new] = rates_.try_emplace(choice);
    if (is_new) entry->second = measure_rate(workload_for_(choice), point_effort(level_)).value;
    return entry->second;
  }

  const std::function<Workload(const Choice&)>& workload_for_;
  Level level_;
  HostTimer timer_;
  std::map<Choice, double> rates_;
};

}  // namespace

std::uint64_t fitting_size(const Workload& workload) {
  constexpr double largest_step = 16;
  // The least work is mostly overhead. Where that is slow, a run must be longer to dwarf it.
  constexpr double times_the_least = 8;
  std::uint64_t size = std::min(workload.least, workload.most);
  double taken = settled_seconds(workload, size, workload.seconds / times_the_least);
  const double allowed =
      std::max(workload.seconds, std::min(times_the_least * taken, longest_run_seconds));
  while (size < workload.most) {
    const double room = std::min(allowed / taken, largest_step);
    if (room < 2) break;
    size = std::min(workload.most, size * std::bit_floor(static_cast<std::uint64_t>(room)));
    taken = size < workload.most ? settled_seconds(workload, size, allowed / 2)
                                 : workload.run(size).host;
  }
  return size;
}

Measurement measure_rate(const Workload& workload, const Effort& effort) {
  const std::uint64_t size = fitting_size(workload);
  Measurement rate = as_rate(sample([&] { return workload.run(size); }, effort),
                             workload.amount * static_cast<double>(size), workload.unit);
  rate.settings = workload.settings;
  if (workload.footprint != 0) {
    note_footprint(rate, size * workload.footprint, workload.most * workload.footprint);
  }
  return rate;
}

void note_footprint(Measurement& measurement, std::uint64_t bytes, std::uint64_t wanted) {
  measurement.settings.push_back({"bytes", bytes});
  if (bytes == wanted) return;
  measurement.notes.push_back(
      fmt::format("scaled down to 1/{} for a slow device, so caches may help", wanted / bytes));
}

Measurement measure_peak(const std::vector<Knob>& knobs,
                         const std::function<Workload(const Choice&)>& workload_for, Level level) {
  Choice best;
  for (const Knob& knob : knobs) best[knob.name] = knob.values.front();
  Search search(workload_for, level);
  for (int pass = 0; pass < (level == Level::full ? 2 : 1); ++pass) {
    for (const Knob& knob : knobs) search.turn(knob, best);
  }
  return measure_rate(workload_for(best), figure_effort(level));
}

std::vector<std::uint64_t> sweep_sizes(std::uint64_t least, std::uint64_t most, Level level) {
  std::vector<std::uint64_t> sizes;
  for (std::uint64_t size = least; size < most; size *= level == Level::full ? 2 : 4) {
    sizes.push_back(size);
  }
  sizes.push_back(most);
  return sizes;
}

Measurement measure_curve(const std::vector<std::uint64_t>& sizes,
                          const std::function<Measurement(std::uint64_t, const Effort&)>& at,
                          Level level) {
  Measurement figure;
  std::vector<Point> curve;
  for (const std::uint64_t size : sizes) {
    figure = at(size, size == sizes.back() ? figure_effort(level) : point_effort(level));
    curve.push_back({.bytes = size, .value = figure.value, .noise = figure.noise});
  }
  figure.curve = std::move(curve);
  return figure;
}

}  // namespace clvet
