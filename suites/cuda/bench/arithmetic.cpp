// compute/…: the peak rate of multiply-adds in each type, counted as two operations each.
#include <algorithm>
#include <array>
#include <bit>

#include "suites/cuda/bench/gpu.hpp"
#include "suites/cuda/bench/peak_arithmetic.cu.hpp"

namespace clvet::cuda::bench {
namespace {

struct NumberType {
  std::string_view name;
  Arithmetic arithmetic;
  /// Empty for a pair of halves.
  std::string_view scalar;
  std::string_view unit;
  /// Whole numbers up to twice this are exact.
  std::uint32_t range;
};
constexpr std::array number_types{
    NumberType{"compute/fp16", Arithmetic::fp16, "", "FLOP/s", 1U << 10U},
    NumberType{"compute/fp32", Arithmetic::fp32, "float", "FLOP/s", 1U << 23U},
    NumberType{"compute/fp64", Arithmetic::fp64, "double", "FLOP/s", 1U << 29U},
    NumberType{"compute/int32", Arithmetic::int32, "int", "OP/s", 1U << 29U}};

/// Over all of a thread's chains.
constexpr std::uint32_t pairs_a_round = 384;
constexpr std::uint32_t most_rounds = 512;
constexpr std::uint64_t most_launches = 256;

class MultiplyAdds {
 public:
  MultiplyAdds(Device& device, const NumberType& type)
      : device_(device),
        type_(type),
        lanes_(type.scalar.empty() ? 2 : 1),
        units_(gpu_of(device).units),
        starts_(std::size_t{4096} * units_),
        stopwatch_(device) {
    for (std::uint32_t& start : starts_) {
      start = static_cast<std::uint32_t>(device.random().below(type.range / 2)) - type.range;
    }
    start_memory_ = device.upload(starts_);
    sums_ = device.upload(starts_);
  }

  /// A unit of size is one round of one thread.
  Workload workload(std::uint32_t chains, std::uint32_t block) {
    std::vector<std::string> options{fmt::format("-DCHAINS={}", chains),
                                     fmt::format("-DPAIRS_A_ROUND={}", pairs_a_round)};
    if (!type_.scalar.empty()) options.push_back(fmt::format("-DSCALAR={}", type_.scalar));
    CUfunction kernel = device_.build(embedded::peak_arithmetic_cu, options).kernel("multiply_add");
    return {.run = [=, this](std::uint64_t size) { return run(kernel, chains, block, size); },
            .least = std::uint64_t{block} * units_,
            .most = starts_.size() * rounds_limit(chains) * most_launches,
            .amount = 4.0 * pairs_a_round * lanes_,
            .unit = std::string(type_.unit),
            .settings = {{"chains", chains}, {"group-size", block}}};
  }

 private:
  /// A chain grows by 1 for each pair, and must stay exact.
  std::uint32_t rounds_limit(std::uint32_t chains) const {
    return std::min(most_rounds, std::bit_floor(type_.range / (pairs_a_round / chains)));
  }

  /// Work goes first into more threads, then into more rounds, then into more launches.
  Timing run(CUfunction kernel, std::uint32_t chains, std::uint32_t block, std::uint64_t size) {
    const std::size_t threads = std::min<std::uint64_t>(size, starts_.size());
    const auto rounds =
        static_cast<std::uint32_t>(std::min<std::uint64_t>(size / threads, rounds_limit(chains)));
    const auto launches = static_cast<std::uint32_t>(size / threads / rounds);
    const Stream& stream = device_.stream();
    device_.api().cuMemsetD32Async(sums_, 0, threads, stream);
    const Timing timing = stopwatch_.time([&] {
      for (std::uint32_t i = 0; i < launches; ++i) {
        stream.launch(kernel, covering(threads, block), start_memory_, sums_, -1, rounds);
      }
    });
    const std::uint32_t growth = chains * (chains - 1) / 2 + rounds * pairs_a_round;
    std::vector<std::uint32_t> wanted(threads);
    for (std::size_t i = 0; i < threads; ++i) {
      wanted[i] = launches * lanes_ * (chains * starts_[i] + growth);
    }
    expect_same_values(fmt::format("the sums of {} chains after {} launches", chains, launches),
                       stream.read<std::uint32_t>(sums_, threads), wanted);
    return timing;
  }

  Device& device_;
  const NumberType& type_;
  std::uint32_t lanes_;
  std::uint32_t units_;
  std::vector<std::uint32_t> starts_;
  Stopwatch stopwatch_;
  DeviceMemory start_memory_;
  DeviceMemory sums_;
};

Measurement measure_arithmetic(Device& device, const NumberType& type) {
  constexpr int first_with_halves = 53;
  if (type.scalar.empty()) device.require_capability(first_with_halves);
  MultiplyAdds chains(device, type);
  return measure_peak(
      {{"chains", {8, 4}}, {"group-size", {256, 128, 512}}},
      [&](const Choice& it) { return chains.workload(it.at("chains"), it.at("group-size")); },
      device.level(), arithmetic_ceiling(gpu_of(device), type.arithmetic));
}

void declare(Registry& registry) {
  for (const NumberType& type : number_types) {
    add_benchmark(registry, type.name,
                  [&type](Device& device) { return measure_arithmetic(device, type); });
  }
}

const Registration registration(declare);

}  // namespace
}  // namespace clvet::cuda::bench
