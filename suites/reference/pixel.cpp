#include "suites/reference/pixel.hpp"

#include <bit>
#include <cstring>
#include <numeric>

#include "suites/reference/half.hpp"

namespace clvet::reference {
namespace {

template <typename Word>
Word word_at(const std::uint8_t* place) {
  Word word = 0;
  std::memcpy(&word, place, sizeof word);
  return word;
}

std::uint32_t load_word(const std::uint8_t* place, std::size_t size) {
  if (size == 1) return *place;
  return size == 2 ? word_at<std::uint16_t>(place) : word_at<std::uint32_t>(place);
}

void store_word(std::uint8_t* place, std::size_t size, std::uint32_t word) {
  const std::size_t unused = std::endian::native == std::endian::big ? sizeof word - size : 0;
  std::memcpy(place, reinterpret_cast<const std::uint8_t*>(&word) + unused, size);
}

}  // namespace

std::uint32_t Channel::load(const std::uint8_t* pixel) const {
  return (load_word(pixel + word_offset, word_size) >> shift) & all_ones();
}

void Channel::store(std::uint8_t* pixel, std::uint32_t code) const {
  const std::uint32_t others = load_word(pixel + word_offset, word_size) & ~(all_ones() << shift);
  store_word(pixel + word_offset, word_size, others | (code & all_ones()) << shift);
}

double Channel::number(std::uint32_t code) const {
  if (encoding == Encoding::half) return from_half(static_cast<std::uint16_t>(code));
  if (encoding == Encoding::single) return std::bit_cast<float>(code);
  return code > greatest() ? code - (all_ones() + 1.0) : code;
}

std::size_t Channel::first_component() const {
  return role == 'L' || role == 'I' ? 0 : last_component();
}

std::size_t Channel::last_component() const {
  if (role == 'L') return 2;
  return role == 'I' ? 3 : std::string_view("RGBA").find(role);
}

PixelLayout plain_pixel(std::string_view roles, Encoding encoding, unsigned bits) {
  PixelLayout layout;
  for (const char role : roles) {
    const bool linear_alpha = role == 'A' && encoding == Encoding::srgb;
    layout.channels.push_back(
        {role, linear_alpha ? Encoding::unorm : encoding, bits, layout.size, bits / 8});
    layout.size += bits / 8;
  }
  return layout;
}

PixelLayout packed_pixel(std::string_view roles, std::span<const unsigned> widths,
                         unsigned word_bits) {
  PixelLayout layout{.size = word_bits / 8};
  unsigned shift = std::accumulate(widths.begin(), widths.end(), 0U);
  for (std::size_t i = 0; i < roles.size(); ++i) {
    shift -= widths[i];
    layout.channels.push_back({roles[i], Encoding::unorm, widths[i], 0, layout.size, shift});
  }
  return layout;
}

}  // namespace clvet::reference
