// Where a pixel keeps its channels, and what their bits stand for.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace clvet::reference {

enum class Encoding { unorm, snorm, srgb, signed_integer, unsigned_integer, half, single };

/// Red, green, blue and alpha. A double holds every float and every 32-bit integer.
using Colour = std::array<double, 4>;

/// A field of bits, its *code*, in a word of the host's byte order.
struct Channel {
  /// `R`, `G`, `B` or `A`; or `L` for luminance, or `I` for intensity.
  char role = 'R';
  Encoding encoding = Encoding::unorm;
  unsigned bits = 8;
  std::size_t word_offset = 0;
  std::size_t word_size = 1;
  unsigned shift = 0;

  std::uint32_t load(const std::uint8_t* pixel) const;
  void store(std::uint8_t* pixel, std::uint32_t code) const;

  std::uint32_t all_ones() const { return ~std::uint32_t{0} >> (32 - bits); }
  bool is_signed() const {
    return encoding == Encoding::snorm || encoding == Encoding::signed_integer;
  }
  bool is_floating() const { return encoding == Encoding::half || encoding == Encoding::single; }
  bool is_integer() const {
    return encoding == Encoding::signed_integer || encoding == Encoding::unsigned_integer;
  }
  /// The greatest integer that the channel holds. A normalized channel reads it as 1.
  double greatest() const { return is_signed() ? all_ones() / 2 : all_ones(); }
  /// The integer or floating-point number that a code spells, before any normalization.
  double number(std::uint32_t code) const;

  /// The components of a colour that the channel stands for are [first, last].
  std::size_t first_component() const;
  std::size_t last_component() const;
};

struct PixelLayout {
  /// Bits that belong to none of these are undefined.
  std::vector<Channel> channels;
  std::size_t size = 0;
};

/// One word for each role, in the order of memory. The alpha of an sRGB pixel is linear.
PixelLayout plain_pixel(std::string_view roles, Encoding encoding, unsigned bits);

/// Normalized fields in one word, the first role highest and the last at bit 0.
PixelLayout packed_pixel(std::string_view roles, std::span<const unsigned> widths,
                         unsigned word_bits);

}  // namespace clvet::reference
