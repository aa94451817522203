// compute/…: the peak rate of multiply-adds in each type, counted as two operations each.
#include <algorithm>
#include <array>
#include <bit>
#include <memory>

#include "suites/opencl/bench/benchmark.hpp"
#include "suites/opencl/bench/compute.cl.hpp"
#include "suites/opencl/bench/ledger.hpp"
#include "suites/opencl/bench/stopwatch.hpp"
#include "suites/opencl/bench/variants.hpp"

namespace clvet::opencl::bench {
namespace {

struct NumberType {
  std::string_view name;
  Arithmetic arithmetic;
  std::string_view scalar;
  std::string_view unit;
  std::string_view extension;
  cl_device_info native_width;
  /// Whole numbers up to twice this are exact.
  cl_uint range;
};

constexpr std::array number_types{
    NumberType{"compute/fp16", Arithmetic::fp16, "half", "FLOP/s", "cl_khr_fp16",
               CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF, 1U << 10U},
    NumberType{"compute/fp32", Arithmetic::fp32, "float", "FLOP/s", "",
               CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, 1U << 23U},
    NumberType{"compute/fp64", Arithmetic::fp64, "double", "FLOP/s", "cl_khr_fp64",
               CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE, 1U << 29U},
    NumberType{"compute/int32", Arithmetic::int32, "int", "OP/s", "",
               CL_DEVICE_NATIVE_VECTOR_WIDTH_INT, 1U << 29U},
};

/// Over all of a work-item's lanes. Every width times every number of chains divides it.
constexpr cl_uint pairs_a_round = 384;
/// Within most_loop_turns, even where the pairs of a round are not unrolled.
constexpr cl_uint most_rounds = 512;
constexpr std::uint64_t most_launches = 256;

std::string prelude_for(const NumberType& type) {
  std::string prelude =
      fmt::format("#define SCALAR {0}\n#define CONVERT convert_{0}\n#define PAIRS_A_ROUND {1}\n",
                  type.scalar, pairs_a_round);
  if (type.extension.empty()) return prelude;
  return prelude + fmt::format("#pragma OPENCL EXTENSION {} : enable\n", type.extension);
}

std::vector<std::uint32_t> widths_for(const Device& device, const NumberType& type) {
  const cl_uint native =
      std::bit_floor(std::clamp(device.query<cl_uint>(type.native_width), 1U, 16U));
  if (native == 1) return {1, 4};
  return {native, native == 16 ? 8 : 2 * native, 1};
}

std::vector<std::uint32_t> chains_for(const Device& device) {
  // Four chains leave half of a CPU's pipelines idle, unless its vectors are wider than it says.
  if (is_cpu(device) && device.level() != Level::full) return {12, 8};
  return {12, 8, 4};
}

class MultiplyAdds {
 public:
  MultiplyAdds(Device& device, const NumberType& type)
      : type_(type),
        units_(compute_units(device)),
        seconds_(peak_run_seconds(device)),
        variants_(device, prelude_for(type), embedded::compute_cl, widths_for(device, type),
                  chains_for(device)),
        stopwatch_(device),
        starts_(saturating_items(device)),
        ledger_(device, stopwatch_.queue(), starts_.size()) {
    for (cl_uint& start : starts_) {
      start = static_cast<cl_uint>(device.random().below(type.range / 2)) - type.range;
    }
    starts_buffer_ = device.upload(starts_);
  }

  std::vector<Knob> knobs() const { return variants_.knobs(); }

  /// A unit of size is one round of one work-item.
  Workload workload(Shape shape) {
    const auto kernel = std::make_shared<Kernel>(variants_.kernel("multiply_add", shape));
    return {.run = [this, kernel, shape](std::uint64_t size) { return run(*kernel, shape, size); },
            .least = shape.group * units_,
            .most = starts_.size() * rounds_limit(shape) * most_launches,
            .seconds = seconds_,
            .amount = 4.0 * pairs_a_round,
            .unit = std::string(type_.unit),
            .settings = shape.settings()};
  }

 private:
  /// A chain grows by 1 for each pair, and must stay exact.
  cl_uint rounds_limit(const Shape& shape) const {
    const cl_uint growth_a_round = pairs_a_round / (shape.width * shape.chains);
    return std::min(most_rounds, std::bit_floor(type_.range / growth_a_round));
  }

  /// Work goes first into more work-items, then into more rounds, then into more launches.
  Timing run(const Kernel& kernel, const Shape& shape, std::uint64_t size) {
    const auto items = static_cast<std::size_t>(std::min<std::uint64_t>(size, starts_.size()));
    const auto rounds =
        static_cast<cl_uint>(std::min<std::uint64_t>(size / items, rounds_limit(shape)));
    const auto launches = static_cast<cl_uint>(size / items / rounds);
    kernel.set_arguments(starts_buffer_, ledger_, cl_int{-1}, rounds);
    const Timing timing = stopwatch_.time_launches(kernel, {{items}, {shape.group}}, launches);

    const cl_uint lanes = shape.width * shape.chains;
    const cl_uint growth = lanes * (lanes - 1) / 2 + rounds * pairs_a_round;
    ledger_.expect_each(fmt::format("the sums of {} chains of {} x {} after {} launches",
                                    shape.chains, shape.width, type_.scalar, launches),
                        items,
                        [&](std::size_t i) { return launches * (lanes * starts_[i] + growth); });
    return timing;
  }

  const NumberType& type_;
  std::uint64_t units_;
  double seconds_;
  Variants variants_;
  Stopwatch stopwatch_;
  std::vector<cl_uint> starts_;
  Ledger ledger_;
  Buffer starts_buffer_;
};

Measurement measure_arithmetic(Device& device, const NumberType& type) {
  MultiplyAdds chains(device, type);
  const std::optional<NvidiaGpu> gpu = nvidia_gpu(device);
  return measure_peak(
      chains.knobs(),
      [&](const Choice& choice) { return chains.workload(Variants::shape_of(choice)); },
      device.level(), gpu ? arithmetic_ceiling(*gpu, type.arithmetic) : std::nullopt);
}

void declare(Registry& registry) {
  for (const NumberType& type : number_types) {
    add_benchmark(
        registry, type.name, [&type](Device& device) { return measure_arithmetic(device, type); },
        [&type](Device& device) {
          if (!type.extension.empty()) device.require_extension(type.extension);
        });
  }
}

const Registration registration(declare);

}  // namespace
}  // namespace clvet::opencl::bench
