// One figure from a benchmark.
#pragma once

#include <cstdint>
#include <string>

namespace clvet {

struct Measurement {
  std::string name;  ///< Such as `compute/fp32`.
  double value = 0;
  std::string unit;  ///< `FLOP/s`, `OP/s`, `B/s` or `s`.
  std::uint32_t samples = 0;
  double noise = 0;  ///< Relative to the value.
};

}  // namespace clvet
