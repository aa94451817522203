// compute/…: multiply-adds, in scalars and in vectors.
#include <algorithm>
#include <bit>
#include <map>

#include "suites/measure/multiply_adds.hpp"
#include "suites/opencl/bench/benchmark.hpp"
#include "suites/opencl/bench/compute.cl.hpp"
#include "suites/opencl/bench/stopwatch.hpp"
#include "suites/opencl/bench/variants.hpp"
#include "suites/opencl/harness/scalar_types.hpp"

namespace clvet::opencl::bench::compute_cases {
namespace {

using methods::MultiplyAdds;
using methods::number_types;
using methods::NumberType;

struct Operation {
  NumberType type;
  cl_device_info native_width;
  std::string_view step = "a * b + c";

  std::string kernel_name() const {
    return fmt::format("multiply_add_{}", type.name.substr(type.name.find('/') + 1));
  }
};

// The GPUs that have a ceiling multiply narrower integers in the lanes of int32.
constexpr std::array operations{
    Operation{number_types[0], CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF},
    Operation{number_types[1], CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT},
    Operation{number_types[2], CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE},
    Operation{number_types[3], CL_DEVICE_NATIVE_VECTOR_WIDTH_INT},
    Operation{{"compute/int24", Arithmetic::int32, "int", "OP/s", 1U << 22U},
              CL_DEVICE_NATIVE_VECTOR_WIDTH_INT,
              "mad24(a, b, c)"},
    Operation{{"compute/int16", Arithmetic::int32, "short", "OP/s", 1U << 14U},
              CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT}};

std::vector<std::uint32_t> widths_for(const Device& device, const Operation& operation) {
  const cl_uint native =
      std::bit_floor(std::clamp(device.query<cl_uint>(operation.native_width), 1U, 16U));
  if (native == 1) return {1, 4};
  return {native, native == 16 ? 8 : 2 * native, 1};
}

/// NVIDIA's assembler puts moves between several chains of shorts, which cost a fifth of the rate.
bool has_one_chain(const Device& device, const Operation& operation) {
  return operation.type.scalar == "short" && nvidia_gpu(device);
}

Variants::Plan plan_for(const Device& device, const Operation& operation) {
  const ScalarType& scalar = scalar_type(operation.type.scalar);
  const bool is_single = has_one_chain(device, operation);
  // A loop's own steps take a share of a GPU's floating-point rate. Elsewhere they run beside the
  // work, and a long loop only takes long to compile.
  const char* unrolled = is_cpu(device) ? "2" : scalar.is_integer() && !is_single ? "8" : "PAIRS";
  return {.prelude = definition("NAME", operation.kernel_name()) +
                     definition("SCALAR", scalar.name) +
                     definition("CONVERT", fmt::format("convert_{}", scalar.name)) +
                     definition("MULTIPLY_ADD(a, b, c)", operation.step) +
                     definition("PAIRS_A_ROUND", std::to_string(MultiplyAdds::pairs_a_round)) +
                     definition("MOST_UNROLLED", unrolled) + fmt::format("{}\n", scalar.pragma),
          .source = embedded::compute_cl,
          .widths = is_single ? std::vector{1U} : widths_for(device, operation),
          .chains = is_single ? std::vector{1U} : arithmetic_chains(device),
          .all_at_once = is_cpu(device)};
}

class Arithmetics {
 public:
  Arithmetics(Device& device, const std::vector<std::size_t>& chosen) {
    std::vector<Variants*> all;
    for (const std::size_t index : chosen) {
      all.push_back(&variants_.try_emplace(index, device, plan_for(device, operations.at(index)))
                         .first->second);
    }
    Variants::build_together(all);
  }

  Measurement measure(Device& device, std::size_t index) {
    const Operation& operation = operations.at(index);
    Variants& variants = variants_.at(index);
    // The last work-items cannot fill a GPU with one chain each, so they must be a small share.
    const std::size_t waves = has_one_chain(device, operation) ? 8 : 1;
    const MultiplyAdds work(device.random(), operation.type, waves * saturating_items(device));
    const Buffer starts = device.upload(work.starts);
    Stopwatch stopwatch(device);
    Ledger sums(device, stopwatch.queue(), work.starts.size());
    const auto workload_for = [&](const Kernel& kernel, const Shape& shape) {
      const auto launch = [&, shape](std::size_t items, cl_uint rounds, cl_uint launches) {
        kernel.set_arguments(starts, sums, cl_int{-1}, rounds);
        return stopwatch.time_launches(kernel, {{items}, {shape.group}}, launches);
      };
      return work.workload(shape.width * shape.chains, 1, launch, sums);
    };
    const std::optional<NvidiaGpu> gpu = nvidia_gpu(device);
    const std::vector<Knob> knobs = variants.knobs();
    Measurement peak = variants.measure_peak(
        operation.kernel_name(), lesson_.applied_to(knobs), workload_for,
        gpu ? arithmetic_ceiling(*gpu, operation.type.arithmetic) : std::nullopt);
    // The narrower integers follow int32. On a CPU every type follows floats, since the search is
    // mostly for the way that its driver fills vectors.
    const std::string_view leader = is_cpu(device) ? "compute/fp32" : "compute/int32";
    if (operation.type.name == leader && device.level() != Level::full) {
      lesson_ = Lesson(knobs, peak);
    }
    return peak;
  }

 private:
  std::map<std::size_t, Variants> variants_;
  Lesson lesson_;
};

void declare(Registry& registry) {
  std::vector<SharingBenchmark<Device, Arithmetics>> all;
  for (const Operation& operation : operations) {
    all.push_back(
        {std::string(operation.type.name),
         [index = all.size()](Device& device, Arithmetics& it) {
           return it.measure(device, index);
         },
         [&operation](Device& device) { scalar_type(operation.type.scalar).require_on(device); }});
  }
  add_benchmarks<Arithmetics>(registry, all);
}

const Registration registration(declare);

}  // namespace
}  // namespace clvet::opencl::bench::compute_cases
