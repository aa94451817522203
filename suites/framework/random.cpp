#include "suites/framework/random.hpp"

#include <endian.h>

#include <cstring>

namespace clvet {

Random::Random(std::uint64_t seed, std::string_view stream) : state_(seed) {
  for (const char letter : stream) state_ = next() ^ static_cast<unsigned char>(letter);
}

std::uint64_t Random::next() {
  std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15U;
  mixed = (mixed ^ (mixed >> 30U)) * 0xbf58476d1ce4e5b9U;
  mixed = (mixed ^ (mixed >> 27U)) * 0x94d049bb133111ebU;
  return mixed ^ (mixed >> 31U);
}

double Random::between(double low, double high) {
  return low + (high - low) * (static_cast<double>(next() >> 11U) * 0x1p-53);
}

void Random::fill(std::span<std::uint8_t> bytes) {
  std::uint64_t word = 0;
  for (; bytes.size() >= sizeof word; bytes = bytes.subspan(sizeof word)) {
    word = htole64(next());
    std::memcpy(bytes.data(), &word, sizeof word);
  }
  for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(next());
}

Bytes Random::bytes(std::size_t count) {
  Bytes result(count);
  fill(result);
  return result;
}

std::vector<float> Random::floats(std::size_t count, double low, double high) {
  std::vector<float> values(count);
  for (float& value : values) value = static_cast<float>(between(low, high));
  return values;
}

}  // namespace clvet
