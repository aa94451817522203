// Host memory to hand to a driver: poisoned inside, with a guard band on either side.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "suites/framework/random.hpp"

namespace clvet {

class GuardedBytes {
 public:
  /// `size` seeded bytes that start `skew` bytes past a page boundary.
  GuardedBytes(Random& random, std::size_t size, std::size_t skew = 0);

  std::span<std::uint8_t> bytes() { return {storage_.data() + start_, size_}; }
  std::span<const std::uint8_t> bytes() const { return {storage_.data() + start_, size_}; }
  Bytes copy() const { return {bytes().begin(), bytes().end()}; }

  /// Fails unless the memory holds `wanted` and both bands are untouched.
  void expect_holds(std::string_view what, std::span<const std::uint8_t> wanted) const;
  void expect_bands_intact(std::string_view what) const;

 private:
  Bytes storage_;
  Bytes band_;
  std::size_t start_;
  std::size_t size_;
};

}  // namespace clvet
