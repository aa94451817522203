// Conversions among integers and IEEE 754's binary formats, in integer arithmetic alone.
#pragma once

#include <cstdint>
#include <optional>

#include "suites/reference/half.hpp"
#include "suites/reference/integer.hpp"

namespace clvet::reference {

/// The exact value of any scalar: when finite, its magnitude is significand × 2^exponent.
struct Dyadic {
  enum class Kind { finite, infinite, nan };

  bool negative = false;
  std::uint64_t significand = 0;
  int exponent = 0;
  Kind kind = Kind::finite;

  static Dyadic of(const WideInteger& integer);
  /// Anything beyond 2^64, an infinity too, gives some integer beyond 2^64. A NaN gives zero.
  WideInteger rounded(Rounding rounding) const;
};

/// As with `_sat`: out of range gives the nearest limit, and a NaN gives zero.
WideInteger to_integer_saturated(const Dyadic& value, IntegerType type, Rounding rounding);

/// Nothing for a NaN, or for a value that lies outside the type's range before it is rounded.
std::optional<WideInteger> to_integer(const Dyadic& value, IntegerType type, Rounding rounding);

struct InterchangeFormat {
  int bits;
  int fraction_bits;

  /// binary16, binary32 or binary64.
  static InterchangeFormat of_width(int bits);

  std::uint64_t sign_bit() const { return std::uint64_t{1} << (bits - 1); }
  std::uint64_t least_normal() const { return std::uint64_t{1} << fraction_bits; }
  std::uint64_t infinity() const { return sign_bit() - least_normal(); }
  std::uint64_t quiet_nan() const { return infinity() + least_normal() / 2; }
  /// The exponents of the normal numbers.
  int most_exponent() const { return (1 << (bits - fraction_bits - 2)) - 1; }
  int least_exponent() const { return 1 - most_exponent(); }

  Dyadic decode(std::uint64_t encoded) const;
  /// Rounds once, subnormals and overflow included.
  std::uint64_t encode(const Dyadic& value, Rounding rounding) const;
  /// Whether the value is subnormal before any rounding. Zero is not.
  bool is_subnormal(const Dyadic& value) const;
};

}  // namespace clvet::reference
