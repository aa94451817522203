// The Mandelbrot set in fixed point, where every correct device gives the same picture.
#pragma once

#include <cstdint>
#include <vector>

namespace clvet::reference {

/// A square of the complex plane.
struct MandelbrotView {
  /// As many as let the square of any value that is reached fit in 32 bits.
  static constexpr int fraction_bits = 12;

  std::uint32_t side = 0;  ///< In pixels.
  std::int32_t left = 0;
  std::int32_t top = 0;
  std::int32_t pixel = 0;
};

MandelbrotView whole_mandelbrot_set(std::uint32_t side);

/// For each pixel, row by row, the iterations before |z| exceeds 2, or `limit` if that is fewer.
std::vector<std::uint32_t> escape_counts(const MandelbrotView& view, std::uint32_t limit);

}  // namespace clvet::reference
