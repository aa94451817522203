#include "suites/opencl/integer/operation.hpp"

#include <utility>

#include "suites/opencl/integer/integer_model.cl.hpp"

namespace clvet::opencl::integer {
namespace {

using namespace overloads;

/// A program has a fixed cost, so a short table puts several types into one.
constexpr std::size_t cases_worth_a_program = 32;

const ScalarType& promoted(const ScalarType& type) {
  return type.size < 4 ? scalar_type("int") : type;
}

Operand operand_for(char letter, const ScalarType& type) {
  switch (letter) {
    case 't':
      return {&type, true};
    case 'I':
    case 'U':
      return {&integer_type(type.size, letter == 'I')};
    case 'W':
      return {&integer_type(2 * type.size, as_integer(type).is_signed)};
    case 'P':
      return {&promoted(type)};
    case 'i':
    case 'u':
      return {&integer_type(4, letter == 'i'), true};
    default:
      return {&type};
  }
}

std::vector<std::string_view> words_of(std::string_view text) {
  std::vector<std::string_view> words;
  for (std::size_t start = 0; start < text.size(); start += words.back().size() + 1) {
    words.push_back(text.substr(start, text.find(' ', start) - start));
  }
  return words;
}

std::string model_source(const Operation& operation, reference::IntegerType working,
                         const ScalarType& returned, bool in_vector) {
  return fmt::format(
      "#define BITS {}\n#define IS_SIGNED {:d}\n#define IN_VECTOR {:d}\n{}"
      "long model(long a, long b, long c) {{\n  long value = {};\n"
      "  return value == UNDEFINED ? value : ({})value;\n}}\n",
      working.bits, working.is_signed, in_vector, embedded::integer_model_cl, operation.model,
      returned.name);
}

Form make_form(const Operation& operation, const ScalarType& type, std::string_view signature,
               bool in_vector) {
  const ScalarType& returned = *operand_for(signature[0], type).type;
  // A narrow scalar is stored as an int, which shows a result of the wrong type or extension.
  Form form{.expression = std::string(operation.expression),
            .result = in_vector ? &returned : &promoted(returned),
            .widths = in_vector ? vectors_only : scalar_only,
            .fold = operation.fold};
  OperandTypes types;
  for (const char letter : signature.substr(2)) {
    form.operands.push_back(operand_for(letter, type));
    types.push_back(as_integer(*form.operands.back().type));
  }
  const bool promotes = !in_vector && !operation.signatures.scalars.empty();
  const reference::IntegerType working = as_integer(promotes ? promoted(type) : type);
  form.answer = [&operation, types, working, in_vector, result = as_integer(returned),
                 stored = as_integer(*form.result)](const Input& input) -> std::optional<Answer> {
    const auto operand = [&](std::size_t i) {
      return i < types.size() ? types[i].wrap(input[i]) : 0;
    };
    const Value value =
        operation.answer({working, in_vector, operand(0), operand(1), operand(2), operand(3)});
    if (!value) return std::nullopt;
    return Answer{stored.bits_of(result.wrap(*value))};
  };
  form.inputs = [&operation, types](Random& random, std::size_t seeded) {
    return operation.operands(types, random, seeded);
  };
  if (!operation.model.empty()) form.model = model_source(operation, working, returned, in_vector);
  return form;
}

std::vector<Form> forms_of(const Operation& operation, const ScalarType& type) {
  const auto& [vectors, scalars] = operation.signatures;
  std::vector<Form> forms;
  for (const std::string_view signature : words_of(scalars.empty() ? vectors : scalars)) {
    if (signature.find('t') != std::string_view::npos) continue;
    forms.push_back(make_form(operation, type, signature, false));
  }
  for (const std::string_view signature : words_of(vectors)) {
    forms.push_back(make_form(operation, type, signature, true));
  }
  return forms;
}

Subject make_subject(const Operation& operation, const ScalarType& type, std::string_view spec) {
  Subject subject{{fmt::format("integer/{}/{}", operation.name, type.name), spec}, {&type}};
  if (operation.needs != nullptr) subject.declared.needs = operation.needs;
  if (operation.signatures.vectors.starts_with('W')) {
    subject.types.push_back(operand_for('W', type).type);
  }
  subject.forms = [&operation, &type](const Device&) { return forms_of(operation, type); };
  return subject;
}

}  // namespace

void add_operations(Registry& registry, std::span<const Operation> table, std::string_view spec,
                    const Frame& frame) {
  std::vector<Subject> subjects;
  for (const ScalarType& type : scalar_types) {
    if (!type.is_integer()) continue;
    for (const Operation& operation : table) {
      if (operation.types.empty() || lists_name(operation.types, type.name)) {
        subjects.push_back(make_subject(operation, type, spec));
      }
    }
    if (subjects.size() >= cases_worth_a_program) {
      registry.add(overload_batch(std::exchange(subjects, {}), frame));
    }
  }
  if (!subjects.empty()) registry.add(overload_batch(std::move(subjects), frame));
}

}  // namespace clvet::opencl::integer
