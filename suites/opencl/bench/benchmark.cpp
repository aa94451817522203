#include "suites/opencl/bench/benchmark.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "suites/framework/host_limits.hpp"
#include "suites/measure/working_set.hpp"
#include "suites/opencl/bench/small_kernels.cl.hpp"
#include "suites/reference/mandelbrot.hpp"

namespace clvet::opencl::bench {

bool is_cpu(const Device& device) {
  return (device.query<cl_device_type>(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0;
}

bool shares_host_memory(const Device& device) {
  // The query is deprecated, so a driver may refuse it.
  cl_bool unified = CL_FALSE;
  static_cast<void>(device.api().clGetDeviceInfo.status(device.id(), CL_DEVICE_HOST_UNIFIED_MEMORY,
                                                        sizeof unified, out(unified), nullptr));
  return unified != CL_FALSE || is_cpu(device);
}

std::uint32_t compute_units(const Device& device) {
  constexpr cl_uint most_believed = 4096;
  return std::clamp<cl_uint>(device.query<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS), 1, most_believed);
}

std::optional<NvidiaGpu> nvidia_gpu(const Device& device) {
  if (!device.is_nvidia()) return std::nullopt;
  const auto megahertz = device.query<cl_uint>(CL_DEVICE_MAX_CLOCK_FREQUENCY);
  if (megahertz == 0) return std::nullopt;
  return NvidiaGpu{10 * device.query<cl_uint>(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) +
                       device.query<cl_uint>(CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV),
                   compute_units(device), megahertz};
}

bool takes_ptx(const Device& device, std::uint32_t capability) {
  constexpr long first_with_cache_policies = 470;
  const std::optional<NvidiaGpu> gpu = nvidia_gpu(device);
  return gpu && gpu->capability >= capability &&
         query_text(device.api().clGetPlatformInfo, device.platform(), CL_PLATFORM_NAME) ==
             "NVIDIA CUDA" &&
         std::strtol(device.query_text(CL_DRIVER_VERSION).c_str(), nullptr, 10) >=
             first_with_cache_policies;
}

std::string definition(std::string_view head, std::string_view body) {
  return fmt::format("#undef {}\n#define {} {}\n", head.substr(0, head.find('(')), head, body);
}

Kernel small_kernel(Device& device, const std::string& name) {
  return device
      .cached_program(fmt::format("{}#define FRACTION_BITS {}\n{}", methods::Chase::macros(),
                                  reference::MandelbrotView::fraction_bits,
                                  embedded::small_kernels_cl))
      ->kernel(name);
}

std::uint64_t affordable_bytes(const Device& device, std::uint64_t wanted) {
  constexpr std::uint64_t share_of_memory = 8;
  constexpr std::uint64_t share_of_addresses = SIZE_MAX / 16 + 1;
  // Drivers tell the whole machine's memory, whatever is free and whatever a container allows.
  static const std::uint64_t share_of_host = HostLimits().spare_memory() / 4;
  const std::uint64_t bytes = std::bit_floor(std::min<std::uint64_t>(
      {wanted, share_of_addresses, shares_host_memory(device) ? share_of_host : wanted,
       device.query<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE),
       device.query<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE) / share_of_memory}));
  require(bytes >= std::min(wanted, 256 * kibibyte), "2 MiB of global memory");
  return bytes;
}

std::uint64_t bytes_past_caches(const Device& device) {
  // GPUs report an inner cache and hide the largest, so the reported size is only a lower bound.
  if (!shares_host_memory(device)) return affordable_bytes(device, 4096 * mebibyte);
  const std::uint64_t cache = device.query<cl_ulong>(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
  return affordable_bytes(device, 8 * std::clamp(cache, 32 * mebibyte, 256 * mebibyte));
}

std::vector<std::uint32_t> memory_widths(const Device& device) {
  if (is_cpu(device)) return {16, 4};
  return {4, 2};
}

std::vector<std::uint32_t> arithmetic_chains(const Device& device) {
  // Twelve fill a CPU's pipelines, and fit its registers.
  if (is_cpu(device) && device.level() != Level::full) return {12};
  return {12, 8, 4};
}

Knob group_knob(const Device& device) {
  // A CPU driver either runs a group's work-items one by one, or as the lanes of a vector.
  if (is_cpu(device)) return {"group-size", {1, 64}};
  return {"group-size", {256, 128, 1024}};
}

double long_run_seconds(const Device& device) {
  // A CPU has no watchdog.
  return is_cpu(device) ? 0.16 : longest_run_seconds;
}

std::size_t saturating_items(const Device& device) {
  return std::size_t{compute_units(device)} * (is_cpu(device) ? 1024 : 4096);
}

}  // namespace clvet::opencl::bench
