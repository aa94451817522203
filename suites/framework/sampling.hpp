// From repeated timings to one duration, on a clock that can be believed.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>

#include "suites/framework/measurement.hpp"
#include "suites/framework/outcome.hpp"

namespace clvet {

class HostTimer {
 public:
  double seconds() const { return std::chrono::duration<double>(Steady::now() - start_).count(); }

 private:
  using Steady = std::chrono::steady_clock;
  Steady::time_point start_ = Steady::now();
};

/// One run of some commands, in seconds.
struct Timing {
  double host = 0;  ///< From an idle queue to an idle queue.
  /// Empty where only the host's clock can apply. Zero when the device gave no usable stamps.
  std::optional<double> device;
  /// The longest of the launches that prepared or verified the run, on the host's clock.
  double aside = 0;

  Timing beside(const Timing& other) const { return {host, device, std::max(aside, other.host)}; }
};

/// Sampling ends when the noise is small, or else when the budget is spent.
struct Effort {
  double budget_seconds = 0;
  std::size_t least_samples = 0;
  double enough_noise = 0;
};

/// For a figure of its own.
Effort figure_effort(Level level);
/// For one of many: a point of a curve, or a candidate in a search.
Effort point_effort(Level level);

/// The median, in `s`. Its noise is a standard deviation that a few outliers do not move.
/// The device's clock is used only if it agrees with the host's on these very timings.
Measurement summarize(std::span<const Timing> timings);

/// Repeats `run`, which the caller has warmed up, and summarizes its timings.
Measurement sample(const std::function<Timing()>& run, const Effort& effort);

/// Turns a duration into `amount` for each second.
Measurement as_rate(Measurement duration, double amount, std::string unit);
/// Turns a rate into the duration of one of the things that it counts.
Measurement seconds_each(Measurement rate);

}  // namespace clvet
