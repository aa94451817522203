#include "suites/opencl/harness/scalar_types.hpp"

#include <bit>
#include <cstring>
#include <stdexcept>

namespace clvet::opencl {
namespace {

/// Where a 64-bit word keeps its `size` least significant bytes.
std::uint8_t* low_bytes(std::uint64_t& word, std::size_t size) {
  const std::size_t skipped = std::endian::native == std::endian::big ? sizeof word - size : 0;
  return reinterpret_cast<std::uint8_t*>(&word) + skipped;
}

}  // namespace

std::string component(std::size_t width, std::size_t index) {
  return width == 1 ? "" : fmt::format(".s{:x}", index);
}

std::string ScalarType::vector_name(std::size_t width) const {
  return width == 1 ? std::string(name) : fmt::format("{}{}", name, width);
}

void ScalarType::require_on(const Device& device) const {
  if (extension.empty() || (is_integer() && !device.is_embedded())) return;
  device.require_extension(extension);
}

Bits ScalarType::seeded(Random& random, std::size_t count) const {
  const std::size_t bits = 8 * size;
  const std::uint64_t exponent_top = std::uint64_t{1} << (bits - 2);
  Bits values(count);
  for (std::uint64_t& value : values) {
    value = random.next() >> (64 - bits);
    // An exponent whose first two bits differ is neither all zeros nor all ones.
    if (!is_integer()) value = (value & ~exponent_top) | (~(value << 1U) & exponent_top);
  }
  return values;
}

Bytes ScalarType::pack(const Bits& values) const {
  Bytes bytes(values.size() * size);
  for (std::size_t i = 0; i < values.size(); ++i) {
    std::uint64_t value = values[i];
    std::memcpy(&bytes[i * size], low_bytes(value, size), size);
  }
  return bytes;
}

Bits ScalarType::unpack(std::span<const std::uint8_t> bytes) const {
  Bits values(bytes.size() / size);
  for (std::size_t i = 0; i < values.size(); ++i) {
    std::memcpy(low_bytes(values[i], size), &bytes[i * size], size);
  }
  return values;
}

const ScalarType& scalar_type(std::string_view name) {
  for (const ScalarType& type : scalar_types) {
    if (type.name == name) return type;
  }
  throw std::invalid_argument(fmt::format("OpenCL C has no scalar type {}", name));
}

}  // namespace clvet::opencl
