#include "suites/reference/half.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace clvet::reference {
namespace {

constexpr int fraction_bits = 10;
constexpr int least_exponent = -14;
constexpr unsigned sign_bit = 0x8000;
constexpr unsigned infinity = 0x7c00;
constexpr unsigned quiet_nan = 0x7e00;
constexpr unsigned implicit_one = 1U << fraction_bits;

/// The bits of a finite, positive magnitude. Consecutive halves have consecutive bits, so a carry
/// out of the fraction lands in the exponent.
unsigned round_magnitude(double magnitude, bool nearest, bool away) {
  if (magnitude >= 0x1p16) return nearest || away ? infinity : infinity - 1;
  const int exponent = std::max(std::ilogb(magnitude), least_exponent);
  const double steps = std::ldexp(magnitude, fraction_bits - exponent);
  const double rest = steps - std::floor(steps);
  const unsigned below = static_cast<unsigned>(exponent - least_exponent) * implicit_one +
                         static_cast<unsigned>(steps);
  const bool up = nearest ? rest > 0.5 || (rest == 0.5 && below % 2 == 1) : away && rest > 0;
  return up ? below + 1 : below;
}

}  // namespace

double from_half(std::uint16_t bits) {
  const unsigned unsigned_bits = bits & ~sign_bit;
  if (unsigned_bits > infinity) return std::numeric_limits<double>::quiet_NaN();
  const int binade = std::max(static_cast<int>(unsigned_bits / implicit_one) - 1, 0);
  const unsigned steps = unsigned_bits - static_cast<unsigned>(binade) * implicit_one;
  const double magnitude = unsigned_bits == infinity
                               ? std::numeric_limits<double>::infinity()
                               : std::ldexp(steps, binade + least_exponent - fraction_bits);
  return (bits & sign_bit) != 0 ? -magnitude : magnitude;
}

std::uint16_t to_half(double value, Rounding rounding) {
  const bool negative = std::signbit(value);
  unsigned bits = 0;
  if (std::isnan(value)) {
    bits = quiet_nan;
  } else if (std::isinf(value)) {
    bits = infinity;
  } else if (value != 0) {
    const Rounding away = negative ? Rounding::toward_negative : Rounding::toward_positive;
    bits = round_magnitude(std::fabs(value), rounding == Rounding::nearest_even, rounding == away);
  }
  return static_cast<std::uint16_t>(negative ? bits | sign_bit : bits);
}

}  // namespace clvet::reference
