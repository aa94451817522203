// The half, float and double formats. A value of any of them is held, exactly, in a double.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "suites/reference/math/real.hpp"

namespace clvet::reference::math {

struct FloatFormat {
  std::size_t size;
  /// The significand's bits, the implicit one included.
  int precision;
  int max_exponent;

  int min_exponent() const { return 1 - max_exponent; }
  double epsilon() const { return std::ldexp(1, 1 - precision); }
  double largest() const { return std::ldexp(2 - epsilon(), max_exponent); }
  double least_normal() const { return std::ldexp(1, min_exponent()); }
  double least_subnormal() const { return least_normal() * epsilon(); }
  bool is_subnormal(double value) const { return value != 0 && std::fabs(value) < least_normal(); }

  /// A NaN keeps its sign, both ways.
  double decode(std::uint64_t bits) const;
  /// Rounds to nearest.
  std::uint64_t encode(double value) const;
  double nearest(double value) const { return decode(encode(value)); }
  /// The value that many places further from zero.
  double step(double value, int places) const;

  /// Correctly rounded, with subnormals and overflow.
  double round(const Real& exact, bool toward_zero = false) const;
  /// The error as OpenCL C, "Relative Error as ULPs", defines it. Infinite if only one is a NaN.
  double ulps_between(double got, const Real& exact) const;
};

inline constexpr FloatFormat half_format{2, 11, 15};
inline constexpr FloatFormat float_format{4, 24, 127};
inline constexpr FloatFormat double_format{8, 53, 1023};

}  // namespace clvet::reference::math
