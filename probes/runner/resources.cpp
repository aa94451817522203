#include "probes/runner/resources.hpp"

#include <algorithm>
#include <string>

#include "probes/system/files.hpp"
#include "suites/framework/host_limits.hpp"

namespace clvet {
namespace {

constexpr std::uint64_t mebibyte = std::uint64_t{1} << 20U;

}  // namespace

std::size_t suitable_jobs(const std::vector<Icd>& icds, std::size_t processors,
                          std::uint64_t spare_memory) {
  // Each probe holds a compiler and a context. On a GPU, more than 12 only queue for its driver.
  const auto is_cpu = [](const DeviceOfIcd& it) {
    return it.device->types == std::vector<std::string>{"cpu"};
  };
  const std::uint64_t most = std::ranges::all_of(devices_of(icds), is_cpu) ? 32 : 12;
  constexpr std::uint64_t least_of_host = 768 * mebibyte;
  constexpr std::uint64_t least_of_device = 256 * mebibyte;
  constexpr std::uint64_t ample = 2048 * mebibyte;
  std::uint64_t jobs = std::min({std::uint64_t{processors}, spare_memory / least_of_host,
                                 std::clamp<std::uint64_t>(spare_memory / ample, 8, most)});
  for (const auto& [icd, platform, device] : devices_of(icds)) {
    const auto* told = device->properties.find<std::uint64_t>(
        icd->api == "cuda" ? "CU_DEVICE_TOTAL_MEM_SIZE" : "CL_DEVICE_GLOBAL_MEM_SIZE");
    const std::uint64_t size = told != nullptr ? *told : ample;
    jobs = std::min({jobs, size / least_of_device, std::max<std::uint64_t>(size / ample, 8)});
  }
  return static_cast<std::size_t>(std::max<std::uint64_t>(jobs, 1));
}

std::size_t most_growth(std::size_t jobs, std::uint64_t spare_memory) {
  // The rest of a probe's share is for the driver itself and for the batch in hand.
  return static_cast<std::size_t>(std::min(448 * mebibyte, spare_memory / jobs / 3));
}

std::size_t affordable_probes(std::size_t most) {
  constexpr std::uint64_t each = 256 * mebibyte;
  return static_cast<std::size_t>(
      std::clamp<std::uint64_t>(HostLimits().spare_memory() / each, 1, most));
}

EnvironmentChanges huge_page_variables() {
  const std::string given = environment_value("GLIBC_TUNABLES");
  return {{"GLIBC_TUNABLES", "glibc.malloc.hugetlb=1" + (given.empty() ? "" : ":" + given)}};
}

}  // namespace clvet
