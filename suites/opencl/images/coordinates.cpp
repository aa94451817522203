#include "suites/opencl/images/coordinates.hpp"

#include <algorithm>
#include <cmath>

namespace clvet::opencl::images {
namespace {

class Chooser {
 public:
  Chooser(Random& random, const SamplerState& sampler, bool integers)
      : random_(random), sampler_(sampler), integers_(integers) {}

  double along_pixels(double size, bool strays) {
    const double texel = strays ? straying_texel(size) : below(size);
    if (integers_) return texel;
    if (is_exact(sampler_)) return anywhere_in(texel);
    // Odd sixteenths are never at a texel's edge or centre, where a rounded coordinate could pick
    // other texels, and they are exact as weights of four bits.
    double position = texel + (2 * below(8) + 1) / 16;
    if (!strays && sampler_.filter == Filter::linear) {
      position = std::clamp(position, 0.5625, size - 0.5625);
    }
    return static_cast<float>(sampler_.normalized ? position / size : position);
  }

  double along_layers(double layers, Straying straying) {
    if (straying == Straying::layer_ties) return below(layers) + (integers_ ? 0 : 0.5);
    // The first layer is the same whether or not a driver wrongly normalizes it.
    if (straying == Straying::pixels) return sampler_.normalized ? 0 : below(layers);
    const double layer = below(2) == 0 ? below(layers) : straying_texel(layers);
    constexpr std::array fractions{0.0, 0.25, 0.4375, 0.5625, 0.75};
    const double fraction = fractions.at(static_cast<std::size_t>(random_.below(fractions.size())));
    return integers_ ? layer : layer + fraction;
  }

 private:
  double below(double bound) {
    return static_cast<double>(random_.below(static_cast<std::uint64_t>(bound)));
  }

  /// Inside, around either edge, some periods away, or where 16 bits would wrap to the inside.
  double straying_texel(double size) {
    const double choice = below(10);
    if (choice < 4) return below(size);
    if (choice < 8) return below(2) * size + below(4) - 2;
    if (choice < 9 || !is_exact(sampler_)) return below(7 * size) - 3 * size;
    return below(size) + (below(2) == 0 ? 0x10000 : -0x10000);
  }

  /// A texel's first coordinate, its centre or its last.
  double anywhere_in(double texel) {
    const double choice = below(3);
    if (choice < 2) return texel + choice / 2;
    // The float next to zero is subnormal, and may be flushed.
    const auto first = static_cast<float>(texel);
    return texel == -1 ? -0x1p-20 : std::nextafter(first + 1, first);
  }

  Random& random_;
  SamplerState sampler_;
  bool integers_;
};

void add_coordinates(const Image& image, Chooser chooser, bool pixels_stray, Straying straying,
                     std::vector<Coordinate>& values) {
  const ImageType& type = image.type();
  for (std::size_t i = 0; i < 64 * type.dimensions; ++i) {
    Coordinate& coordinate = values.emplace_back();
    for (std::size_t axis = 0; axis < type.axes(); ++axis) {
      const auto size = static_cast<double>(image.extent()[axis]);
      coordinate[axis] = axis < type.dimensions ? chooser.along_pixels(size, pixels_stray)
                                                : chooser.along_layers(size, straying);
    }
  }
}

}  // namespace

Coordinates coordinates_for(const Image& image, const SamplerState& sampler, Straying straying) {
  Random& random = image.device().random();
  const bool pixels_stray = straying == Straying::pixels && sampler.addressing != Addressing::none;
  Coordinates coordinates;
  add_coordinates(image, {random, sampler, false}, pixels_stray, straying, coordinates.values);
  coordinates.floats = coordinates.values.size();
  if (is_exact(sampler)) {
    add_coordinates(image, {random, sampler, true}, pixels_stray, straying, coordinates.values);
  }
  return coordinates;
}

}  // namespace clvet::opencl::images
