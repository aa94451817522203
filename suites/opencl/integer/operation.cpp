#include "suites/opencl/integer/operation.hpp"

#include <utility>

namespace clvet::opencl::integer {
namespace {

using namespace overloads;

/// A program has a fixed cost, so a short table puts several types into one batch.
constexpr std::size_t cases_worth_a_program = 32;

ExactCase case_of(const Operation& operation, const ScalarType& type, const SpecRule& spec) {
  ExactCase made{{fmt::format("integer/{}/{}", operation.name, type.name), spec}, {&type}};
  if (operation.needs != nullptr) made.declared.needs = operation.needs;
  if (operation.signatures.vectors.starts_with('W')) {
    made.types.push_back(&integer_type(2 * type.size, true));
  }
  made.branches = [&operation, &type](const Device&) {
    std::vector<ExactOverloads> branches;
    for (const Overloads& overloads :
         overloads_of(operation.expression, operation.signatures, type)) {
      branches.push_back(with_answers(overloads, operation, type, true));
    }
    return branches;
  };
  return made;
}

}  // namespace

void add_operations(Registry& registry, std::span<const Operation> table, const SpecRule& spec,
                    const Frame& frame) {
  std::vector<ExactCase> cases;
  for (const ScalarType& type : scalar_types) {
    if (!type.is_integer()) continue;
    for (const Operation& operation : table) {
      if (operation.types.empty() || lists_name(operation.types, type.name)) {
        cases.push_back(case_of(operation, type, spec));
      }
    }
    if (cases.size() >= cases_worth_a_program) {
      registry.add(exact_batch(std::exchange(cases, {}), frame));
    }
  }
  if (!cases.empty()) registry.add(exact_batch(std::move(cases), frame));
}

}  // namespace clvet::opencl::integer
