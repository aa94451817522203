// The unary float functions that the C library lacks, in the host's doubles. They are quick, and
// good enough to pick the inputs that MPFR should look at.
#pragma once

#include <cmath>
#include <numbers>

namespace clvet::reference::math::estimate {

using std::numbers::pi;

inline double acospi(double x) { return std::acos(x) / pi; }
inline double asinpi(double x) { return std::asin(x) / pi; }
inline double atanpi(double x) { return std::atan(x) / pi; }

inline double sinpi(double x) {
  const double turn = std::remainder(x, 2);
  const double folded = std::fabs(turn) > 0.5 ? std::copysign(1, turn) - turn : turn;
  return folded == 0 ? std::copysign(0, x) : std::sin(pi * folded);
}
inline double cospi(double x) { return std::sin(pi * (0.5 - std::fabs(std::remainder(x, 2)))); }
inline double tanpi(double x) { return sinpi(x) / cospi(x); }

inline double degrees(double x) { return x * (180 / pi); }
inline double radians(double x) { return x * (pi / 180); }
inline double exp10(double x) { return std::pow(10.0, x); }
inline double negate(double x) { return -x; }
inline double recip(double x) { return 1 / x; }
inline double rsqrt(double x) { return 1 / std::sqrt(x); }
inline double sign(double x) { return std::isnan(x) ? 0 : x == 0 ? x : std::copysign(1, x); }

inline double modf(double x) { return std::copysign(std::isinf(x) ? 0 : x - std::trunc(x), x); }
inline double fract(double x) {
  return x < 0 && std::isfinite(x) ? std::fmin(x - std::floor(x), 0x1.fffffep-1) : modf(x);
}
inline double ilogb(double x) { return std::ilogb(x); }
inline double exponent(double x) { return std::isnormal(x) ? ilogb(x) + 1 : 0; }
inline double fraction(double x) { return std::ldexp(x, -static_cast<int>(exponent(x))); }

inline double isfinite(double x) { return std::isfinite(x); }
inline double isinf(double x) { return std::isinf(x); }
inline double isnan(double x) { return std::isnan(x); }
inline double isnormal(double x) { return std::isfinite(x) && std::fabs(x) >= 0x1p-126; }
inline double signbit(double x) { return std::signbit(x); }

}  // namespace clvet::reference::math::estimate
