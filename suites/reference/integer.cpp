#include "suites/reference/integer.hpp"

#include <algorithm>
#include <bit>

namespace clvet::reference {

WideInteger::WideInteger(std::uint64_t low_bits, bool negative) {
  limbs_.fill(negative ? UINT32_MAX : 0);
  limbs_[0] = static_cast<std::uint32_t>(low_bits);
  limbs_[1] = static_cast<std::uint32_t>(low_bits >> 32U);
}

WideInteger operator+(const WideInteger& left, const WideInteger& right) {
  WideInteger sum = 0;
  std::uint64_t carry = 0;
  for (int i = 0; i < WideInteger::limb_count; ++i) {
    carry = (carry >> 32U) + left.limbs_[i] + right.limbs_[i];
    sum.limbs_[i] = static_cast<std::uint32_t>(carry);
  }
  return sum;
}

WideInteger operator-(const WideInteger& left, const WideInteger& right) {
  WideInteger complement = right;
  for (std::uint32_t& limb : complement.limbs_) limb = ~limb;
  return left + complement + 1;
}

WideInteger operator*(const WideInteger& left, const WideInteger& right) {
  WideInteger product = 0;
  for (int i = 0; i < WideInteger::limb_count; ++i) {
    std::uint64_t carry = 0;
    for (int j = 0; i + j < WideInteger::limb_count; ++j) {
      std::uint32_t& limb = product.limbs_[i + j];
      carry = (carry >> 32U) + limb + std::uint64_t{left.limbs_[i]} * right.limbs_[j];
      limb = static_cast<std::uint32_t>(carry);
    }
  }
  return product;
}

WideInteger operator/(const WideInteger& left, const WideInteger& right) {
  const WideInteger quotient = left.magnitude().low() / right.magnitude().low();
  return left.is_negative() == right.is_negative() ? quotient : 0 - quotient;
}

std::uint32_t WideInteger::bits_at(int place) const {
  const auto limb = [this](int index) -> std::uint64_t {
    if (index >= limb_count) return is_negative() ? UINT32_MAX : 0;
    return index < 0 ? 0 : limbs_[index];
  };
  const int index = place >> 5;
  return static_cast<std::uint32_t>((limb(index + 1) << 32U | limb(index)) >> (place & 31));
}

WideInteger WideInteger::operator<<(int count) const { return *this >> -count; }

WideInteger WideInteger::operator>>(int count) const {
  WideInteger shifted = 0;
  for (int i = 0; i < limb_count; ++i) shifted.limbs_[i] = bits_at(32 * i + count);
  return shifted;
}

std::strong_ordering operator<=>(const WideInteger& left, const WideInteger& right) {
  if (left == right) return std::strong_ordering::equal;
  return (left - right).is_negative() ? std::strong_ordering::less : std::strong_ordering::greater;
}

WideInteger IntegerType::least() const { return is_signed ? -1 - most() : 0; }

WideInteger IntegerType::most() const { return bits_of(-1) >> (is_signed ? 1 : 0); }

std::uint64_t IntegerType::bits_of(const WideInteger& value) const {
  return value.low() & UINT64_MAX >> (64 - bits);
}

WideInteger IntegerType::wrap(const WideInteger& value) const {
  if (!is_signed || !top_bit(value)) return bits_of(value);
  return static_cast<std::int64_t>(value.low() | ~bits_of(-1));
}

WideInteger IntegerType::saturate(const WideInteger& value) const {
  return std::clamp(value, least(), most());
}

std::optional<WideInteger> IntegerType::checked(const WideInteger& value) const {
  if (is_signed && !holds(value)) return std::nullopt;
  return wrap(value);
}

int IntegerType::shift_count(const WideInteger& count) const {
  return static_cast<int>(count.low() % static_cast<unsigned>(bits));
}

WideInteger IntegerType::rotate(const WideInteger& value, const WideInteger& count) const {
  const WideInteger shifted = WideInteger(bits_of(value)) << shift_count(count);
  return wrap(shifted + (shifted >> bits));
}

WideInteger IntegerType::reverse(const WideInteger& value) const {
  std::uint64_t reversed = 0;
  for (int i = 0; i < bits; ++i) reversed = reversed << 1U | (value.low() >> i & 1U);
  return wrap(reversed);
}

int IntegerType::leading_zeros(const WideInteger& value) const {
  return std::countl_zero(bits_of(value)) - (64 - bits);
}

int IntegerType::trailing_zeros(const WideInteger& value) const {
  return std::min(std::countr_zero(value.low()), bits);
}

}  // namespace clvet::reference
