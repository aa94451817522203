// memory/working-set/…: bandwidth and latency against the memory in use, which shows the caches.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "suites/framework/pace.hpp"
#include "suites/framework/sampling.hpp"
#include "suites/measure/ledger.hpp"

namespace clvet::methods {

inline constexpr std::uint64_t largest_working_set = std::uint64_t{1} << 30U;
/// A read, and the least memory that is filled, is a multiple of this.
inline constexpr std::uint64_t stretch_bytes = std::uint64_t{256} << 10U;

struct SetReads {
  std::uint64_t most_set;
  std::uint64_t longest_read;
  std::function<Timing(std::uint64_t bytes)> fill;
  /// Reads `bytes`, going round the first `set` of them, and verifies their sum.
  std::function<Timing(std::uint64_t bytes, std::uint64_t set)> read;
  /// What one pass over the largest set may take.
  double seconds = longest_run_seconds;
};

Measurement measure_set_bandwidth(const SetReads& reads, Level level);

/// One work-item, each of whose loads waits for the one before.
struct Chase {
  /// LINE_WORDS, NEXT_LINE(line) and LOADS_A_ROUND, for the kernels.
  static std::string macros();

  std::uint64_t most_set;
  std::uint64_t most_rounds;
  /// Makes each of mask + 1 lines hold the first word's index of its NEXT_LINE & mask.
  std::function<Timing(std::uint32_t mask)> link;
  /// Adds the line that it ends on, and the rounds, to the ledger.
  std::function<Timing(std::uint32_t line, std::uint32_t rounds)> follow;
  /// What linking the largest set may take.
  double seconds = longest_run_seconds;
};

Measurement measure_set_latency(const Chase& chase, Ledger& ledger, Level level);

}  // namespace clvet::methods
