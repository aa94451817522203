// The floating-point built-ins that are defined on bits: select, bitselect and nan.
#include <memory>

#include "suites/opencl/harness/suite.hpp"
#include "suites/opencl/math/evaluator.hpp"

namespace clvet::opencl::math {
namespace {

constexpr std::string_view relational = R"(OpenCL C, "Relational Functions")";

std::uint64_t top_bit(const ScalarType& type) { return std::uint64_t{1} << (8 * type.size - 1); }
std::uint64_t all_bits(const ScalarType& type) { return top_bit(type) | (top_bit(type) - 1); }

/// The bits that a result must have, wherever the mask is set.
struct Wanted {
  std::uint64_t bits;
  std::uint64_t mask = UINT64_MAX;
};

Wanted selected(const Evaluation& call, const ScalarType& type) {
  const std::uint64_t deciding = call.overload->width == 1 ? all_bits(type) : top_bit(type);
  return {call.operands[(call.operands[2] & deciding) != 0 ? 1 : 0]};
}

Wanted bit_selected(const Evaluation& call, const ScalarType& /*type*/) {
  const Bits& x = call.operands;
  return {(x[0] & ~x[2]) | (x[1] & x[2])};
}

Wanted quiet_nan(const Evaluation& /*call*/, const ScalarType& type) {
  const std::uint64_t bits = type.size == 2   ? 0x7e00
                             : type.size == 4 ? 0x7fc00000
                                              : 0x7ff8ULL << 48U;
  return {bits, bits};
}

/// A mask is of the bits that follow the sign, so it leaves a range for either sign.
Allowed right_value(const Wanted& wanted, const ScalarType& type) {
  if (wanted.mask == UINT64_MAX) return {type.size, number_of<cl_float>, type.pack({wanted.bits})};
  Allowed right{type.size, number_of<cl_uint>};
  for (const std::uint64_t sign : {std::uint64_t{0}, top_bit(type)}) {
    right.ranges.push_back(
        {static_cast<double>(sign | wanted.bits), static_cast<double>(sign | all_bits(type) / 2)});
  }
  return right;
}

struct BitFunction {
  std::string_view name;
  std::string_view spec;
  Signature signature;
  Wanted (*wanted)(const Evaluation&, const ScalarType&);
};

const std::vector<BitFunction>& bit_functions() {
  constexpr Operand x{Role::gentype};
  constexpr Operand i{Role::igentype};
  constexpr Operand u{Role::ugentype};
  static const std::vector<BitFunction> all{
      {"bitselect", relational, {{{x, x, x}}}, bit_selected},
      {"nan", R"(OpenCL C, "Math Functions")", {{{u}}}, quiet_nan},
      {"select", relational, {{{x, x, i}, {x, x, u}}}, selected},
  };
  return all;
}

/// Each single bit and its complement, then seeded bits.
Bits deciding_values(const ScalarType& type, Random& random) {
  Bits values{0, all_bits(type)};
  for (std::uint64_t bit = top_bit(type); bit != 0; bit >>= 1U) {
    values.insert(values.end(), {bit, all_bits(type) ^ bit});
  }
  while (values.size() < 512) values.push_back(random.next() & all_bits(type));
  return values;
}

/// The last operand decides. The others keep the top of their exponents at 01, so that no blend of
/// them is a NaN or a subnormal, which a device need not preserve.
Columns columns_for(const Routine& routine, Random& random) {
  const ScalarType& type = *routine.type;
  const Bits deciding = deciding_values(type, random);
  Columns columns(routine.signature->forms[0].size() - 1);
  for (Bits& column : columns) {
    column = type.seeded(random, deciding.size());
    for (std::uint64_t& value : column) value = (value & ~(top_bit(type) / 2)) | top_bit(type) / 4;
  }
  columns.push_back(deciding);
  return columns;
}

void gives_the_right_bits(Device& device, const Evaluator& evaluator, std::size_t index) {
  const BitFunction& function = bit_functions()[index];
  const Routine& routine = evaluator.routine(index);
  const std::vector<Overload> overloads = routine.overloads();
  const Columns columns = columns_for(routine, device.random());
  evaluator.evaluate(device, index, overloads, columns, [&](const Evaluation& call) {
    const Wanted wanted = function.wanted(call, *routine.type);
    if ((call.results[0] & wanted.mask) == wanted.bits) return;
    std::vector<std::string> operands;
    for (const std::uint64_t bits : call.operands) operands.push_back(fmt::format("{:#x}", bits));
    const std::string message = fmt::format(
        "{}{}{} of {} gives {:#x}, {} {:#x}", routine.name, call.overload->parameter_list(),
        component(call.overload->results[0].width, call.lane), listed(operands), call.results[0],
        wanted.mask == UINT64_MAX ? "not" : "which lacks some of the bits", wanted.bits);
    evaluator.fail_on(device, index, message, call, 0, right_value(wanted, *routine.type));
  });
  device.note(fmt::format("exact; {} inputs in {} overloads", columns[0].size(), overloads.size()));
}

Batch batch_for(const ScalarType& type) {
  const auto needs = [&type](Device& device) {
    device.require_compiler();
    type.require_on(device);
  };
  Batch batch;
  for (const BitFunction& function : bit_functions()) {
    batch.cases.push_back({fmt::format("math/{}/{}", function.name, type.name), function.spec,
                           Level::standard, needs});
  }
  batch.prepare = [&type](Device& device, std::span<const std::size_t> chosen) {
    Routines routines;
    for (const std::size_t index : chosen) {
      const BitFunction& function = bit_functions()[index];
      routines[index] = {function.name, {}, &function.signature, &type};
    }
    const auto evaluator = std::make_shared<const Evaluator>(device, std::move(routines));
    return [evaluator](Device& runs_on, std::size_t index) {
      gives_the_right_bits(runs_on, *evaluator, index);
    };
  };
  return batch;
}

void declare(Registry& registry) {
  for (const ScalarType& type : scalar_types) {
    if (!type.is_integer()) registry.add(batch_for(type));
  }
}

const Registration registration(declare);

}  // namespace
}  // namespace clvet::opencl::math
