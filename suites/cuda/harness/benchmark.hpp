// How a CUDA benchmark is declared and timed.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "suites/cuda/harness/suite.hpp"
#include "suites/measure/workload.hpp"

namespace clvet::cuda {

inline constexpr std::uint64_t kibibyte = 1024;
inline constexpr std::uint64_t mebibyte = 1024 * kibibyte;

/// The case `bench/NAME`.
Case benchmark_case(std::string_view name, std::function<void(Device&)> needs = {});

/// Declares the case that reports the measurement NAME.
void add_benchmark(Registry& registry, std::string_view name,
                   std::function<Measurement(Device&)> measure,
                   std::function<void(Device&)> needs = {});

/// `wanted`, or the largest power of two below it of which the free memory holds a few.
std::uint64_t affordable_bytes(const Device& device, std::uint64_t wanted);

/// Times commands in the device's own stream, on both the device's clock and the host's.
class Stopwatch {
 public:
  explicit Stopwatch(const Device& device)
      : stream_(device.stream()), start_(device.make_event()), end_(device.make_event()) {}

  /// Drains the stream, and times what `enqueue` puts in it.
  Timing time(const std::function<void()>& enqueue) const;

 private:
  const Stream& stream_;
  Event start_;
  Event end_;
};

}  // namespace clvet::cuda
