#include "suites/measure/ceilings.hpp"

#include <fmt/core.h>

#include <array>

namespace clvet {
namespace {

/// Multiply-adds that one multiprocessor finishes in a cycle, in the order of Arithmetic; 0 where
/// it is not known. CUDA C++ Programming Guide, "Arithmetic Instructions".
struct Lanes {
  std::uint32_t capability;
  std::array<std::uint32_t, 4> of;
};

constexpr std::array lanes_by_capability{
    Lanes{50, {0, 128, 4, 0}},     Lanes{52, {0, 128, 4, 0}},    Lanes{60, {128, 64, 32, 0}},
    Lanes{61, {2, 128, 4, 0}},     Lanes{70, {128, 64, 32, 64}}, Lanes{75, {128, 64, 2, 64}},
    Lanes{80, {256, 64, 32, 64}},  Lanes{86, {0, 128, 2, 64}},   Lanes{89, {0, 128, 2, 64}},
    Lanes{90, {256, 128, 64, 64}},
};

struct RatedMemory {
  std::string_view device_name;
  double gigabytes_a_second;
};

constexpr std::array rated_memories{
    RatedMemory{"NVIDIA A100-SXM4-40GB", 1555},
    RatedMemory{"NVIDIA A100-SXM4-80GB", 2039},
    RatedMemory{"NVIDIA H100 80GB HBM3", 3350},
    RatedMemory{"NVIDIA H200", 4800},
};

Ceiling each_cycle(const NvidiaGpu& gpu, std::uint32_t count, std::string_view of,
                   std::uint32_t each, std::string_view what) {
  return {1e6 * gpu.megahertz * gpu.units * count * each,
          fmt::format("{} units x {} {} x {} {} x {} MHz", gpu.units, count, of, each, what,
                      gpu.megahertz)};
}

}  // namespace

std::optional<Ceiling> arithmetic_ceiling(const NvidiaGpu& gpu, Arithmetic arithmetic) {
  for (const Lanes& row : lanes_by_capability) {
    const std::uint32_t lanes = row.of.at(static_cast<std::size_t>(arithmetic));
    if (row.capability == gpu.capability && lanes != 0) {
      return each_cycle(gpu, lanes, "lanes", 2, "operations");
    }
  }
  return std::nullopt;
}

Ceiling local_memory_ceiling(const NvidiaGpu& gpu) {
  // Kepler's banks are twice as wide as those before and after it.
  return each_cycle(gpu, 32, "banks", gpu.capability / 10 == 3 ? 8 : 4, "bytes");
}

std::optional<Ceiling> rated_memory_ceiling(std::string_view device_name) {
  for (const RatedMemory& row : rated_memories) {
    if (row.device_name == device_name) {
      return Ceiling{row.gigabytes_a_second * 1e9, "the memory's rating in the vendor's datasheet"};
    }
  }
  return std::nullopt;
}

}  // namespace clvet
