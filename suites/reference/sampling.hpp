// OpenCL C, "Image Addressing and Filtering": what a read through a sampler may return.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "suites/reference/pixel_conversion.hpp"

namespace clvet::reference {

enum class Addressing { none, clamp_to_edge, clamp, repeat, mirrored_repeat };
enum class Filter { nearest, linear };

struct SamplerState {
  bool normalized = false;
  Addressing addressing = Addressing::none;
  Filter filter = Filter::nearest;
};

/// An image's pixels, without padding. An array's layers lie along the axis after its dimensions,
/// and any further axis has size 1.
struct Texture {
  const PixelLayout& layout;
  std::span<const std::uint8_t> pixels;
  std::array<std::size_t, 3> size;
  std::size_t dimensions = 2;
  Allowed border_alpha;
  Profile profile = Profile::full;
};

/// The specification gives no precision for normalized coordinates or for the linear filter. The
/// result is fair to every device only if such a coordinate is clear of the places where the
/// choice of texels changes, and if the filter's weights need few bits.
AllowedColour allowed_sample(const Texture& texture, const SamplerState& sampler,
                             const std::array<double, 3>& coordinate);

}  // namespace clvet::reference
