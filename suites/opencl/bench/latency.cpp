// latency/…: what the smallest kernel costs.
#include <utility>

#include "suites/opencl/bench/benchmark.hpp"
#include "suites/opencl/bench/stopwatch.hpp"

namespace clvet::opencl::bench::latency_cases {
namespace {

/// Launches of a kernel that counts them.
class Ticks {
 public:
  Ticks(Device& device, bool profiled)
      : stopwatch_(profiled ? Stopwatch(device) : Stopwatch(device.make_queue())),
        ledger_(device, stopwatch_.queue(), 1),
        kernel_(small_kernel(device, "tick")) {
    kernel_.set_arguments(ledger_);
  }

  Timing time(std::size_t count) {
    unverified_ += static_cast<cl_uint>(count);
    return stopwatch_.time_launches(kernel_, {{1}, {1}}, count);
  }
  Stamps last_stamps() const { return stamps_of(stopwatch_.last_event()).value_or(Stamps{}); }
  void verify() {
    ledger_.expect_total("the number of launches that ran", std::exchange(unverified_, 0));
  }

 private:
  Stopwatch stopwatch_;
  Ledger ledger_;
  Kernel kernel_;
  cl_uint unverified_ = 0;
};

/// Single launches are short, and a handful of them can agree by chance.
Effort launch_effort(const Device& device) {
  Effort effort = figure_effort(device.level());
  effort.least_samples *= 100;
  if (is_cpu(device) && device.level() != Level::full) {
    // There are spells in which the driver's thread wakes slowly. A longer look outlasts them.
    effort.budget_seconds = 0.3;
    effort.enough_noise = 0.05;
  }
  return effort;
}

Measurement round_trip(Ticks& ticks, const Device& device) {
  return sample([&] { return Timing{ticks.time(1).host}; }, launch_effort(device));
}

Measurement back_to_back(Ticks& ticks, const Device& device) {
  return seconds_each(measure_rate(
      {.run = [&](std::uint64_t count) { return ticks.time(static_cast<std::size_t>(count)); },
       .most = 4096},
      point_effort(device.level())));
}

/// When a launch ended, on each clock.
struct End {
  double host;
  cl_ulong device;
};

/// One launch is too short to check a clock by, so this compares ends that lie far apart.
std::string clock_fault_of(const std::vector<End>& ends) {
  std::vector<Timing> spans;
  for (std::size_t from = 0, to = ends.size() / 2; to < ends.size(); ++from, ++to) {
    spans.push_back(
        {ends[to].host - ends[from].host, seconds_between(ends[from].device, ends[to].device)});
  }
  return summarize(spans).clock_fault;
}

/// The clock's rate must be right, and the wait a believable part of the round trip.
Measurement wait_to_start(Ticks& ticks, const Device& device) {
  constexpr double least_share = 0.01;
  std::vector<Timing> waits;
  std::vector<End> ends;
  const HostTimer timer;
  Measurement bound = sample(
      [&] {
        const Timing timing{ticks.time(1).host};
        const Stamps stamps = ticks.last_stamps();
        waits.push_back({seconds_between(stamps.queued, stamps.started)});
        ends.push_back({timer.seconds(), stamps.ended});
        return timing;
      },
      launch_effort(device));
  const std::string clock_fault = clock_fault_of(ends);
  Measurement wait = summarize(waits);
  if (clock_fault.empty() && wait.value >= least_share * bound.value && wait.value <= bound.value) {
    wait.clock = Clock::device;
    return wait;
  }
  bound.clock_fault = !clock_fault.empty()
                          ? clock_fault
                          : fmt::format("the device's clock counts a wait of {:.3g} s", wait.value);
  bound.notes.emplace_back("an upper bound: the host cannot see a kernel start, only end");
  return bound;
}

void add_latency(Registry& registry, std::string_view name,
                 Measurement (*measure)(Ticks&, const Device&), bool profiled = true) {
  add_benchmark(registry, name, [measure, profiled](Device& device) {
    Ticks ticks(device, profiled);
    ticks.time(1);
    Measurement latency = measure(ticks, device);
    ticks.verify();
    return latency;
  });
}

void declare(Registry& registry) {
  add_latency(registry, "latency/launch", wait_to_start);
  // Stamps cost a GPU a third of the round trip, and this figure needs none.
  add_latency(registry, "latency/roundtrip", round_trip, false);
  add_latency(registry, "latency/back-to-back", back_to_back);
}

const Registration registration(declare);

}  // namespace
}  // namespace clvet::opencl::bench::latency_cases
