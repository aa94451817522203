#include "probes/runner/resources.hpp"

#include <algorithm>
#include <string>

#include "probes/system/files.hpp"

namespace clvet {

std::size_t suitable_jobs(const std::vector<Icd>& icds, std::size_t processors,
                          std::uint64_t host_memory) {
  // Each probe holds a compiler and a context, and they share one device. More than 12 only
  // queue for its driver.
  constexpr std::uint64_t memory_a_probe = std::uint64_t{2} << 30U;
  std::uint64_t memory = host_memory;
  for (const auto& [icd, platform, device] : devices_of(icds)) {
    const auto* size = device->properties.find<std::uint64_t>(
        icd->api == "cuda" ? "CU_DEVICE_TOTAL_MEM_SIZE" : "CL_DEVICE_GLOBAL_MEM_SIZE");
    memory = std::min(memory, size != nullptr ? *size : 0);
  }
  const auto affordable = std::clamp<std::uint64_t>(memory / memory_a_probe, 8, 12);
  return std::min(processors, static_cast<std::size_t>(affordable));
}

EnvironmentChanges huge_page_variables() {
  const std::string given = environment_value("GLIBC_TUNABLES");
  return {{"GLIBC_TUNABLES", "glibc.malloc.hugetlb=1" + (given.empty() ? "" : ":" + given)}};
}

}  // namespace clvet
