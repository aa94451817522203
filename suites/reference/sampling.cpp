#include "suites/reference/sampling.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace clvet::reference {
namespace {

/// Texture units keep 8 fractional bits of a weight. This allows two such steps on each axis.
constexpr double weight_error = 1.0 / 128;
/// They may also blend in no more than a half's precision.
constexpr double blend_error = 1.0 / 512;

using Index = std::array<std::int64_t, 3>;

/// The two texels that one axis blends, and the weight of the second.
struct Taps {
  std::array<std::int64_t, 2> index{};
  double weight = 0;
};

/// An index outside [0, size) selects the border.
std::int64_t address(double texel, std::int64_t size, Addressing addressing) {
  const auto index = static_cast<std::int64_t>(texel);
  const auto wrapped = [index](std::int64_t period) { return (index % period + period) % period; };
  switch (addressing) {
    case Addressing::clamp_to_edge:
      return std::clamp<std::int64_t>(index, 0, size - 1);
    case Addressing::repeat:
      return wrapped(size);
    case Addressing::mirrored_repeat:
      return std::min(wrapped(2 * size), 2 * size - 1 - wrapped(2 * size));
    default:
      return index;
  }
}

Taps taps_along(double coordinate, std::int64_t size, const SamplerState& sampler) {
  double position = sampler.normalized ? coordinate * static_cast<double>(size) : coordinate;
  if (sampler.filter == Filter::linear) position -= 0.5;
  const double first = std::floor(position);
  return {{address(first, size, sampler.addressing), address(first + 1, size, sampler.addressing)},
          position - first};
}

/// "Selecting an Image From an Image Array", whatever the sampler.
Taps layer_at(double coordinate, std::int64_t layers) {
  return {{address(std::nearbyint(coordinate), layers, Addressing::clamp_to_edge)}};
}

AllowedColour texel_at(const Texture& texture, const Index& index) {
  std::size_t place = 0;
  for (std::size_t axis = index.size(); axis-- > 0;) {
    if (index[axis] < 0 || index[axis] >= static_cast<std::int64_t>(texture.size[axis])) {
      return {Allowed(), Allowed(), Allowed(), texture.border_alpha};
    }
    place = place * texture.size[axis] + static_cast<std::size_t>(index[axis]);
  }
  return allowed_read(texture.layout, &texture.pixels[place * texture.layout.size],
                      texture.profile);
}

/// One component's weighted sum.
class Blend {
 public:
  void add(const Allowed& texel, double weight) {
    sum_.low += weight * texel.low;
    sum_.high += weight * texel.high;
    least_ = std::min(least_, texel.low);
    most_ = std::max(most_, texel.high);
  }

  Allowed result(std::size_t dimensions, double code_step) const {
    const double error = (most_ - least_) * weight_error * static_cast<double>(dimensions) +
                         std::max(-least_, most_) * blend_error + code_step;
    return {sum_.low - error, sum_.high + error};
  }

 private:
  Allowed sum_;
  double least_ = std::numeric_limits<double>::infinity();
  double most_ = -least_;
};

/// A blend of normalized channels may be rounded to the channel's own precision.
Colour code_steps(const PixelLayout& layout) {
  Colour steps{};
  for (const Channel& channel : layout.channels) {
    if (channel.is_floating()) continue;
    std::fill(&steps[channel.first_component()], &steps[channel.last_component()] + 1,
              1 / channel.greatest());
  }
  return steps;
}

AllowedColour blend_texels(const Texture& texture, const std::array<Taps, 3>& taps) {
  std::array<Blend, 4> blends;
  for (unsigned corner = 0; corner < 1U << texture.dimensions; ++corner) {
    Index index{};
    double weight = 1;
    for (std::size_t axis = 0; axis < taps.size(); ++axis) {
      const unsigned side = (corner >> axis) & 1U;
      index[axis] = taps[axis].index[side];
      weight *= side == 1 ? taps[axis].weight : 1 - taps[axis].weight;
    }
    const AllowedColour texel = texel_at(texture, index);
    for (std::size_t i = 0; i < texel.size(); ++i) blends[i].add(texel[i], weight);
  }
  const Colour steps = code_steps(texture.layout);
  AllowedColour colour;
  for (std::size_t i = 0; i < colour.size(); ++i) {
    colour[i] = blends[i].result(texture.dimensions, steps[i]);
  }
  return colour;
}

}  // namespace

AllowedColour allowed_sample(const Texture& texture, const SamplerState& sampler,
                             const std::array<double, 3>& coordinate) {
  std::array<Taps, 3> taps;
  for (std::size_t axis = 0; axis < taps.size(); ++axis) {
    const auto size = static_cast<std::int64_t>(texture.size[axis]);
    taps[axis] = axis < texture.dimensions ? taps_along(coordinate[axis], size, sampler)
                                           : layer_at(coordinate[axis], size);
  }
  if (sampler.filter == Filter::linear) return blend_texels(texture, taps);
  return texel_at(texture, {taps[0].index[0], taps[1].index[0], taps[2].index[0]});
}

}  // namespace clvet::reference
