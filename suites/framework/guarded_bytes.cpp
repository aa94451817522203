#include "suites/framework/guarded_bytes.hpp"

#include <algorithm>

#include "suites/framework/expect.hpp"

namespace clvet {
namespace {

constexpr std::size_t page = 4096;
constexpr std::size_t band_size = 256;

}  // namespace

GuardedBytes::GuardedBytes(Random& random, std::size_t size, std::size_t skew)
    : storage_(band_size + page + skew + size + band_size),
      band_(random.bytes(band_size)),
      start_(band_size + skew),
      size_(size) {
  start_ += page - (reinterpret_cast<std::uintptr_t>(storage_.data()) + band_size) % page;
  random.fill(bytes());
  std::copy(band_.begin(), band_.end(), &storage_[start_ - band_size]);
  std::copy(band_.begin(), band_.end(), &storage_[start_ + size_]);
}

void GuardedBytes::expect_holds(std::string_view what, std::span<const std::uint8_t> wanted) const {
  expect_same_bytes(what, bytes(), wanted);
  expect_bands_intact(what);
}

void GuardedBytes::expect_bands_intact(std::string_view what) const {
  const std::span<const std::uint8_t> all(storage_);
  expect_same_bytes(fmt::format("the guard band before {}", what),
                    all.subspan(start_ - band_size, band_size), band_);
  expect_same_bytes(fmt::format("the guard band after {}", what),
                    all.subspan(start_ + size_, band_size), band_);
}

}  // namespace clvet
