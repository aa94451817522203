// A 3-D broadcast: a and b of shape (8, 4) are added to c of shape (8, 4, 10), all row-major.
#pragma once

#include <cstddef>
#include <vector>

namespace clvet::reference {

struct Broadcast {
  static constexpr std::size_t cells = std::size_t{8} * 4;
  static constexpr std::size_t layers = 10;

  /// a[i,j] + b[i,j] + c[i,j,k].
  std::vector<float> sums;
  /// For each k, the mean of the sums over i and j.
  std::vector<float> means;
};

Broadcast broadcast(const std::vector<float>& a, const std::vector<float>& b,
                    const std::vector<float>& c);

}  // namespace clvet::reference
