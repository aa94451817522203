#include "suites/reference/math/float_format.hpp"

#include <algorithm>
#include <bit>

#include "suites/reference/half.hpp"

namespace clvet::reference::math {
namespace {

/// At a power of two, the two nearest values are itself and the one below.
long ulp_exponent(const FloatFormat& format, const Real& exact) {
  const long least = format.min_exponent();
  const long binade =
      exact.is_regular() ? exact.exponent() - (exact.is_power_of_two() ? 1 : 0) : least;
  return std::clamp<long>(binade, least, format.max_exponent) + 1 - format.precision;
}

}  // namespace

double FloatFormat::decode(std::uint64_t bits) const {
  if (size == double_format.size) return std::bit_cast<double>(bits);
  const double value = size == float_format.size
                           ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                           : from_half(static_cast<std::uint16_t>(bits));
  return std::copysign(value, bits >> (8 * size - 1) != 0 ? -1 : 1);
}

std::uint64_t FloatFormat::encode(double value) const {
  if (size == double_format.size) return std::bit_cast<std::uint64_t>(value);
  if (size == half_format.size) return to_half(value);
  return std::bit_cast<std::uint32_t>(static_cast<float>(value));
}

double FloatFormat::step(double value, int places) const {
  return decode(encode(value) + static_cast<std::uint64_t>(places));
}

double FloatFormat::round(const Real& exact, bool toward_zero) const {
  if (!exact.is_regular()) return exact.to_double();
  const long unit = ulp_exponent(*this, exact);
  const Real rounded =
      exact.scaled(-unit).to_integer(toward_zero ? MPFR_RNDZ : MPFR_RNDN).scaled(unit);
  if (!(Real(largest()) < rounded.magnitude())) return rounded.to_double();
  const double beyond = toward_zero ? largest() : HUGE_VAL;
  return exact.is_negative() ? -beyond : beyond;
}

double FloatFormat::ulps_between(double got, const Real& exact) const {
  if (exact.is_nan() || std::isnan(got)) return exact.is_nan() && std::isnan(got) ? 0 : HUGE_VAL;
  if (!exact.is_finite()) return got == exact.to_double() ? 0 : HUGE_VAL;
  Real value = got;
  if (std::isinf(got)) {
    // "Result overflow within the specified ULP error is permitted": infinity stands for the
    // number that would follow the largest, and for all beyond it.
    value = Real(std::copysign(1, got)).scaled(max_exponent + 1);
    if (got > 0 ? value < exact : exact < value) return 0;
  }
  return (value - exact).scaled(-ulp_exponent(*this, exact)).magnitude().to_double();
}

}  // namespace clvet::reference::math
