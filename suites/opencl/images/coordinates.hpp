// Coordinates to sample at. They reach every rule of addressing, and keep clear of the places
// where the specification lets devices differ.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "suites/opencl/images/image.hpp"
#include "suites/opencl/images/samplers.hpp"

namespace clvet::opencl::images {

using Coordinate = std::array<double, 3>;

/// Which axes stray beyond the image. The others keep inside it, so that defects stay apart.
/// `layer_ties` keeps to layers that lie halfway between two.
enum class Straying { pixels, layers, layer_ties };

struct Coordinates {
  std::vector<Coordinate> values;
  /// How many of the first values are floats. The rest are integers.
  std::size_t floats = 0;
};

Coordinates coordinates_for(const Image& image, const SamplerState& sampler, Straying straying);

}  // namespace clvet::opencl::images
