// What hardware could do at best, where that follows from what a driver says of it.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "suites/framework/measurement.hpp"

namespace clvet {

enum class Arithmetic { fp16, fp32, fp64, int32 };

struct NvidiaGpu {
  std::uint32_t capability = 0;  ///< 90 for compute capability 9.0.
  std::uint32_t units = 0;
  std::uint32_t megahertz = 0;
};

/// Empty for a compute capability whose lanes are not known.
std::optional<Ceiling> arithmetic_ceiling(const NvidiaGpu& gpu, Arithmetic arithmetic);
Ceiling local_memory_ceiling(const NvidiaGpu& gpu);

/// OpenCL tells neither the memory's clock nor its width, so this goes by the product's name.
std::optional<Ceiling> rated_memory_ceiling(std::string_view device_name);

}  // namespace clvet
