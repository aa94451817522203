#include "suites/opencl/kernels/elements.hpp"

#include "suites/opencl/harness/limits.hpp"

namespace clvet::opencl {
namespace {

Output<std::uint8_t> output_holding(Device& device, const Bytes& bytes) {
  require_allocation(device, bytes.size());
  Output<std::uint8_t> output(device, bytes.size());
  device.queue().write(output.get(), bytes);
  return output;
}

}  // namespace

Elements::Elements(Device& device, const ScalarType& type, std::string_view owner,
                   std::size_t slices, std::size_t slice_size)
    : type_(type),
      owner_(owner),
      slice_size_(slice_size),
      initial_(type.seeded(device.random(), slices * slice_size)),
      output_(output_holding(device, type.pack(initial_))) {}

void Elements::expect_same(std::string_view what, const Bits& got, const Bits& wanted) const {
  std::size_t wrong = 0;
  std::size_t first = 0;
  for (std::size_t i = 0; i < got.size(); ++i) {
    if (got[i] != wanted[i] && wrong++ == 0) first = i;
  }
  if (wrong == 0) return;
  fail_on_value(
      fmt::format("{}: {} of {} values are wrong; {} [{}] of {} {} has the bits {:#x}, not {:#x}",
                  what, wrong, got.size(), type_.name, first % slice_size_, owner_,
                  first / slice_size_, got[first], wanted[first]),
      type_.pack(got), first * type_.size, type_.pack({wanted[first]}));
}

std::string element_definitions(const ScalarType& type) {
  return fmt::format("{0}typedef {1} element;\ntypedef {1}16 element16;\n", type.pragma, type.name);
}

}  // namespace clvet::opencl
