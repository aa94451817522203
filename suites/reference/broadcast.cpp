#include "suites/reference/broadcast.hpp"

namespace clvet::reference {

Broadcast broadcast(const std::vector<float>& a, const std::vector<float>& b,
                    const std::vector<float>& c) {
  Broadcast result{c, std::vector<float>(Broadcast::layers)};
  for (std::size_t place = 0; place < c.size(); ++place) {
    const std::size_t cell = place / Broadcast::layers;
    result.sums[place] = a[cell] + b[cell] + c[place];
    result.means[place % Broadcast::layers] += result.sums[place] / Broadcast::cells;
  }
  return result;
}

}  // namespace clvet::reference
