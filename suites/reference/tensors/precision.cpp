#include "suites/reference/tensors/precision.hpp"

#include <array>
#include <bit>
#include <cstring>

#include "suites/reference/half.hpp"

namespace clvet::reference {
namespace {

struct Format {
  std::size_t size;
  double epsilon;
  double least;  ///< The least magnitude that is sure to be kept: a GPU may flush what is below.
};

const Format& format_of(Precision precision) {
  static constexpr std::array<Format, 4> formats{{{2, 0x1p-10, 0x1p-24},
                                                  {2, 0x1p-7, 0x1p-126},
                                                  {4, 0x1p-23, 0x1p-126},
                                                  {8, 0x1p-52, 0x1p-1022}}};
  return formats.at(static_cast<std::size_t>(precision));
}

/// bfloat16 is the upper half of a float.
std::uint16_t to_bfloat(double value) {
  constexpr int digits = 8;
  int exponent = 0;
  const double fraction = std::frexp(value, &exponent);
  const double nearest =
      std::ldexp(std::nearbyint(std::ldexp(fraction, digits)), exponent - digits);
  return static_cast<std::uint16_t>(std::bit_cast<std::uint32_t>(static_cast<float>(nearest)) >>
                                    16U);
}

double from_bfloat(std::uint16_t bits) { return std::bit_cast<float>(std::uint32_t{bits} << 16U); }

template <typename Stored, typename Narrow>
std::vector<std::uint8_t> encode_as(const Values& values, Narrow narrow) {
  std::vector<std::uint8_t> bytes(values.size() * sizeof(Stored));
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Stored stored = narrow(values[i]);
    std::memcpy(&bytes[i * sizeof stored], &stored, sizeof stored);
  }
  return bytes;
}

template <typename Stored, typename Widen>
Values decode_as(std::span<const std::uint8_t> bytes, Widen widen) {
  Values values(bytes.size() / sizeof(Stored));
  for (std::size_t i = 0; i < values.size(); ++i) {
    Stored stored{};
    std::memcpy(&stored, &bytes[i * sizeof stored], sizeof stored);
    values[i] = widen(stored);
  }
  return values;
}

}  // namespace

std::size_t size_of(Precision precision) { return format_of(precision).size; }

double epsilon_of(Precision precision) { return format_of(precision).epsilon; }

Precision arithmetic_of(Precision precision) {
  return precision == Precision::fp64 ? Precision::fp64 : Precision::fp32;
}

std::vector<std::uint8_t> encode(const Values& values, Precision precision) {
  switch (precision) {
    case Precision::fp16:
      return encode_as<std::uint16_t>(values, [](double value) { return to_half(value); });
    case Precision::bf16:
      return encode_as<std::uint16_t>(values, to_bfloat);
    case Precision::fp32:
      return encode_as<float>(values, [](double value) { return static_cast<float>(value); });
    default:
      return encode_as<double>(values, [](double value) { return value; });
  }
}

Values decode(std::span<const std::uint8_t> bytes, Precision precision) {
  const auto same = [](double value) { return value; };
  switch (precision) {
    case Precision::fp16:
      return decode_as<std::uint16_t>(bytes, from_half);
    case Precision::bf16:
      return decode_as<std::uint16_t>(bytes, from_bfloat);
    case Precision::fp32:
      return decode_as<float>(bytes, same);
    default:
      return decode_as<double>(bytes, same);
  }
}

Values rounded(const Values& values, Precision precision) {
  return decode(encode(values, precision), precision);
}

Answer answer_for(Bounded result, Blend blend, double prior, Precision arithmetic,
                  Precision storage) {
  const Bounded fresh = exact(blend.alpha) * result;
  const Bounded kept = blend.beta == 0 ? exact(0) : exact(blend.beta) * exact(prior);
  const Bounded blended = fresh + kept;
  // Either part may be stored on its own before their sum is.
  const double stored = epsilon_of(storage) * (std::abs(fresh.value) + std::abs(kept.value));
  return {blended.value,
          epsilon_of(arithmetic) * blended.error + stored + format_of(storage).least};
}

}  // namespace clvet::reference
