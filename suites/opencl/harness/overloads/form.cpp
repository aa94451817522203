#include "suites/opencl/harness/overloads/form.hpp"

#include <algorithm>
#include <cmath>

namespace clvet::opencl::overloads {
namespace {

using reference::Dyadic;

std::string magnitude_text(const ScalarType& type, const Dyadic& value) {
  if (value.kind == Dyadic::Kind::nan) return "NAN";
  if (value.kind == Dyadic::Kind::infinite) return "INFINITY";
  if (type.is_integer()) return std::to_string(value.significand);
  return fmt::format("{}", std::ldexp(static_cast<double>(value.significand), value.exponent));
}

}  // namespace

std::string Form::expression_at(std::size_t width) const {
  std::string text;
  for (const char letter : expression) {
    if (letter != '#') {
      text += letter;
    } else if (width != 1) {
      text += std::to_string(width);
    }
  }
  return text;
}

std::string Form::operand_type_at(std::size_t index, std::size_t width) const {
  return operands[index].type->vector_name(operands[index].is_scalar ? 1 : width);
}

int Form::operand_bits(std::size_t count) const {
  int bits = 0;
  for (std::size_t i = 0; i < std::min(count, operands.size()); ++i) {
    bits += bits_in(*operands[i].type);
  }
  return bits;
}

bool Form::accepts(const Answer& wanted, std::uint64_t got) const {
  if (got == wanted.bits) return true;
  if (wanted.latitude == Answer::Latitude::none) return false;
  const Dyadic value = value_of(*result, got);
  if (wanted.latitude == Answer::Latitude::any_nan) return value.kind == Dyadic::Kind::nan;
  return value.kind == Dyadic::Kind::finite && value.significand == 0;
}

std::string Form::describe(std::size_t width, const Input& input) const {
  std::string text = "`" + expression_at(width) + "` with";
  for (std::size_t i = 0; i < operands.size(); ++i) {
    text += fmt::format("{} {} {} = {}", i == 0 ? "" : ",", operand_type_at(i, width),
                        operand_name(i), value_text(*operands[i].type, input[i]));
  }
  return text;
}

const ScalarType& integer_type(std::size_t size, bool is_signed) {
  return *std::find_if(scalar_types.begin(), scalar_types.end(), [&](const ScalarType& type) {
    return type.size == size && as_integer(type).is_signed == is_signed;
  });
}

reference::IntegerType as_integer(const ScalarType& type) {
  return {bits_in(type), type.kind == ScalarType::Kind::signed_integer};
}

reference::InterchangeFormat as_floating(const ScalarType& type) {
  return reference::InterchangeFormat::of_width(bits_in(type));
}

Dyadic value_of(const ScalarType& type, std::uint64_t bits) {
  return type.is_integer() ? Dyadic::of(as_integer(type).wrap(bits))
                           : as_floating(type).decode(bits);
}

std::string value_text(const ScalarType& type, std::uint64_t bits) {
  const Dyadic value = value_of(type, bits);
  return fmt::format("{}{} ({:#x})", value.negative ? "-" : "", magnitude_text(type, value), bits);
}

}  // namespace clvet::opencl::overloads
