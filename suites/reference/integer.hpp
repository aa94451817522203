// Integer arithmetic that never overflows, and the ways back into a type of 64 bits or fewer.
#pragma once

#include <array>
#include <compare>
#include <concepts>
#include <cstdint>
#include <optional>

namespace clvet::reference {

/// 160 bits in two's complement: room for the product of two 64-bit values, plus a third.
class WideInteger {
 public:
  template <std::integral T>
  WideInteger(T value) : WideInteger(static_cast<std::uint64_t>(value), value < T{1} && value) {}

  bool is_negative() const { return limbs_.back() >> 31U != 0; }
  /// The least significant 64 bits.
  std::uint64_t low() const { return std::uint64_t{limbs_[1]} << 32U | limbs_[0]; }
  WideInteger magnitude() const { return is_negative() ? 0 - *this : *this; }

  friend WideInteger operator+(const WideInteger& left, const WideInteger& right);
  friend WideInteger operator-(const WideInteger& left, const WideInteger& right);
  friend WideInteger operator*(const WideInteger& left, const WideInteger& right);
  /// Truncates toward zero. Both magnitudes must fit in 64 bits, and `right` is not zero.
  friend WideInteger operator/(const WideInteger& left, const WideInteger& right);
  /// Multiplies by a power of two; and divides by one, toward negative infinity.
  WideInteger operator<<(int count) const;
  WideInteger operator>>(int count) const;

  friend bool operator==(const WideInteger&, const WideInteger&) = default;
  friend std::strong_ordering operator<=>(const WideInteger& left, const WideInteger& right);

 private:
  static constexpr int limb_count = 5;

  WideInteger(std::uint64_t low_bits, bool negative);
  /// The 32 bits from this place up, with zeros below the number and its sign above.
  std::uint32_t bits_at(int place) const;

  std::array<std::uint32_t, limb_count> limbs_;
};

struct IntegerType {
  int bits;
  bool is_signed;

  WideInteger least() const;
  WideInteger most() const;
  bool holds(const WideInteger& value) const { return least() <= value && value <= most(); }

  /// The value's low bits, zero-extended.
  std::uint64_t bits_of(const WideInteger& value) const;
  /// The value of this type that has the same low bits.
  WideInteger wrap(const WideInteger& value) const;
  WideInteger saturate(const WideInteger& value) const;
  /// As C's arithmetic has it: an unsigned result wraps, and a signed overflow is undefined.
  std::optional<WideInteger> checked(const WideInteger& value) const;

  /// Whether the most significant bit is set.
  bool top_bit(const WideInteger& value) const { return bits_of(value) >> (bits - 1) != 0; }
  /// A shift's count, of which only the low log2(bits) bits matter.
  int shift_count(const WideInteger& count) const;
  WideInteger rotate(const WideInteger& value, const WideInteger& count) const;
  WideInteger reverse(const WideInteger& value) const;
  int leading_zeros(const WideInteger& value) const;
  int trailing_zeros(const WideInteger& value) const;
};

}  // namespace clvet::reference
