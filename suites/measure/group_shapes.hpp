// groups/shapes: one small 3-D kernel in groups of different shapes, in work-items a second.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "suites/framework/sampling.hpp"
#include "suites/measure/ledger.hpp"

namespace clvet::methods {

/// Empty leaves the choice to the driver.
using Group = std::vector<std::size_t>;

/// The kernel adds plane[y][x] + line[z] to cube[z][y][x].
struct Broadcast {
  static constexpr std::size_t columns = 64;
  static constexpr std::size_t rows = 16;
  static constexpr std::size_t plane_cells = columns * rows;
  static constexpr std::uint64_t wanted_bytes = 4U << 20U;

  Broadcast(Random& random, std::uint64_t cube_bytes);

  std::size_t cells() const { return plane_cells * line.size(); }

  using Launch = std::function<Timing(const Group&, std::size_t depth, std::uint32_t launches)>;
  Measurement measure(const std::function<bool(const Group&)>& allows, const Launch& launch,
                      Ledger& cube, Level level) const;

  Words plane;
  Words line;
};

}  // namespace clvet::methods
