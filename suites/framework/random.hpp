// Seeded data that is the same on every architecture and with every standard library.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

namespace clvet {

using Bytes = std::vector<std::uint8_t>;

/// SplitMix64. Each case has a stream of its own, so its data does not depend on what else runs.
class Random {
 public:
  Random(std::uint64_t seed, std::string_view stream);

  std::uint64_t next();
  /// In [0, bound).
  std::uint64_t below(std::uint64_t bound) { return next() % bound; }
  /// In [low, high).
  double between(double low, double high);
  void fill(std::span<std::uint8_t> bytes);
  Bytes bytes(std::size_t count);

  /// Integers over the whole range of their type.
  template <typename T>
  std::vector<T> integers(std::size_t count) {
    static_assert(std::is_integral_v<T>);
    std::vector<T> values(count);
    for (T& value : values) value = static_cast<T>(next());
    return values;
  }
  std::vector<float> floats(std::size_t count, double low, double high);

 private:
  std::uint64_t state_;
};

}  // namespace clvet
