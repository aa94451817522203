#include "suites/opencl/math/overloads.hpp"

#include <algorithm>

namespace clvet::opencl::math {
namespace {

const ScalarType* element_for(Role role, const ScalarType& gentype, std::size_t width) {
  if (role == Role::gentype) return &gentype;
  if (role == Role::integer || (role == Role::truth && width == 1)) return &scalar_type("int");
  const auto kind = role == Role::ugentype ? ScalarType::Kind::unsigned_integer
                                           : ScalarType::Kind::signed_integer;
  return &*std::find_if(scalar_types.begin(), scalar_types.end(), [&](const ScalarType& type) {
    return type.kind == kind && type.size == gentype.size;
  });
}

Overload overload_of(const Routine& routine, const std::vector<Operand>& form, std::size_t width) {
  const Signature& signature = *routine.signature;
  const auto typed = [&](Role role, bool scalar) {
    return VectorType{element_for(role, *routine.type, width), scalar ? 1 : width};
  };
  Overload overload{width};
  for (const Operand& operand : form) {
    overload.operands.push_back(typed(operand.role, operand.scalar));
  }
  const bool reduces = signature.shape == Signature::Shape::vector_to_scalar;
  overload.results.push_back(typed(signature.result, reduces));
  if (signature.stored) overload.results.push_back(typed(*signature.stored, false));
  return overload;
}

}  // namespace

std::string Overload::parameter_list() const {
  std::vector<std::string> parameters;
  for (const VectorType& operand : operands) parameters.push_back(operand.name());
  if (!space.empty()) parameters.push_back(fmt::format("{} {}*", space, results.back().name()));
  return fmt::format("({})", listed(parameters));
}

std::vector<Overload> Routine::overloads() const {
  using Spaces = std::vector<std::string_view>;
  const Spaces spaces = signature->stored ? Spaces{"private", "global", "local"} : Spaces(1);
  std::vector<Overload> all;
  for (const std::vector<Operand>& form : signature->forms) {
    const bool mixed = std::any_of(form.begin(), form.end(), [](Operand x) { return x.scalar; });
    for (const std::size_t width : signature->widths) {
      if (mixed && width == 1) continue;
      for (const std::string_view space : spaces) {
        all.emplace_back(overload_of(*this, form, width)).space = space;
      }
    }
  }
  return all;
}

std::string Routine::call(const std::vector<std::string>& arguments) const {
  if (spelling.empty()) return fmt::format("{}({})", name, listed(arguments));
  return fmt::format(fmt::runtime(spelling), arguments.front(), arguments.back());
}

std::string listed(const std::vector<std::string>& texts) {
  std::string list;
  for (const std::string& text : texts) list += (list.empty() ? "" : ", ") + text;
  return list;
}

}  // namespace clvet::opencl::math
