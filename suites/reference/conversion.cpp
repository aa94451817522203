#include "suites/reference/conversion.hpp"

#include <algorithm>
#include <bit>

namespace clvet::reference {
namespace {

/// A shift by this much takes any significand beyond 2^64, or below a half.
constexpr int longest_shift = 66;

bool rounds_away(const Dyadic& value, Rounding rounding) {
  return rounding == (value.negative ? Rounding::toward_negative : Rounding::toward_positive);
}

/// The magnitude of a finite value, as a whole number of units of 2^unit_exponent.
WideInteger count_units(const Dyadic& value, int unit_exponent, Rounding rounding) {
  const int dropped = std::clamp(unit_exponent - value.exponent, -longest_shift, longest_shift);
  const WideInteger significand = value.significand;
  if (dropped <= 0) return significand << -dropped;
  const WideInteger below = significand >> dropped;
  const WideInteger rest = significand - (below << dropped);
  if (rounding != Rounding::nearest_even) {
    return rest != 0 && rounds_away(value, rounding) ? below + 1 : below;
  }
  const WideInteger half = WideInteger(1) << (dropped - 1);
  return rest > half || (rest == half && below.low() % 2 == 1) ? below + 1 : below;
}

/// floor(log2(|value|)), of a finite value other than zero.
int binade_of(const Dyadic& value) {
  return 63 - std::countl_zero(value.significand) + value.exponent;
}

std::uint64_t encode_magnitude(const InterchangeFormat& format, const Dyadic& value,
                               Rounding rounding) {
  if (value.kind == Dyadic::Kind::nan) return format.quiet_nan();
  if (value.kind == Dyadic::Kind::infinite) return format.infinity();
  if (value.significand == 0) return 0;
  const int binade = std::max(binade_of(value), format.least_exponent());
  if (binade > format.most_exponent()) {
    const bool overflows = rounding == Rounding::nearest_even || rounds_away(value, rounding);
    return overflows ? format.infinity() : format.infinity() - 1;
  }
  // The implicit one, and any carry out of the fraction, add themselves to the exponent.
  return static_cast<std::uint64_t>(binade - format.least_exponent()) * format.least_normal() +
         count_units(value, binade - format.fraction_bits, rounding).low();
}

}  // namespace

Dyadic Dyadic::of(const WideInteger& integer) {
  return {integer.is_negative(), integer.magnitude().low()};
}

WideInteger Dyadic::rounded(Rounding rounding) const {
  if (kind == Kind::nan) return 0;
  const WideInteger magnitude =
      kind == Kind::infinite ? WideInteger(1) << longest_shift : count_units(*this, 0, rounding);
  return negative ? 0 - magnitude : magnitude;
}

WideInteger to_integer_saturated(const Dyadic& value, IntegerType type, Rounding rounding) {
  return type.saturate(value.rounded(rounding));
}

std::optional<WideInteger> to_integer(const Dyadic& value, IntegerType type, Rounding rounding) {
  const Rounding outward = value.negative ? Rounding::toward_negative : Rounding::toward_positive;
  if (value.kind == Dyadic::Kind::nan || !type.holds(value.rounded(outward))) return std::nullopt;
  return value.rounded(rounding);
}

InterchangeFormat InterchangeFormat::of_width(int bits) {
  if (bits == 16) return {bits, 10};
  return {bits, bits == 32 ? 23 : 52};
}

Dyadic InterchangeFormat::decode(std::uint64_t encoded) const {
  const bool negative = (encoded & sign_bit()) != 0;
  const std::uint64_t magnitude = encoded & (sign_bit() - 1);
  if (magnitude > infinity()) return {.negative = negative, .kind = Dyadic::Kind::nan};
  if (magnitude == infinity()) return {.negative = negative, .kind = Dyadic::Kind::infinite};
  const std::uint64_t above_least = std::max<std::uint64_t>(magnitude / least_normal(), 1) - 1;
  return {negative, magnitude - above_least * least_normal(),
          static_cast<int>(above_least) + least_exponent() - fraction_bits};
}

std::uint64_t InterchangeFormat::encode(const Dyadic& value, Rounding rounding) const {
  return encode_magnitude(*this, value, rounding) | (value.negative ? sign_bit() : 0);
}

bool InterchangeFormat::is_subnormal(const Dyadic& value) const {
  return value.significand != 0 && binade_of(value) < least_exponent();
}

}  // namespace clvet::reference
