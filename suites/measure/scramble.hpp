// Data that looks random, and that a kernel and the host can each compute for any index.
#pragma once

#include <cstdint>
#include <string_view>

namespace clvet::methods {

constexpr std::uint32_t scramble(std::uint32_t index) {
  const std::uint32_t product = index * 0x9e3779b1U;
  return product ^ (product >> 15U);
}

/// The same in CUDA, and in OpenCL C for scalars and vectors.
inline constexpr std::string_view scramble_source =
    "#define SCRAMBLE(index) (((index) * 0x9e3779b1u) ^ (((index) * 0x9e3779b1u) >> 15))\n";

}  // namespace clvet::methods
