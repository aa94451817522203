#include "suites/opencl/harness/overloads/rows.hpp"

#include <algorithm>
#include <map>

namespace clvet::opencl::overloads {
namespace {

/// Loads and stores are given offsets of 0 to 2, so there is room for two vectors before each.
constexpr std::size_t room_for_offsets = 2 * most_lanes;

/// Each operand has a cell of the row to itself.
std::size_t cell_bytes(const Form& form) {
  std::size_t largest = 0;
  for (const Operand& operand : form.operands) largest = std::max(largest, operand.type->size);
  return largest * (form.access == Access::load ? 2 * room_for_offsets : most_lanes);
}

/// An odd multiple of the vector's size, which is the least alignment that `vloada_half` and
/// `vstorea_half` may be given. The vectors of all widths lie apart.
std::size_t barely_aligned_place(std::size_t width) { return width == 3 ? 36 : 3 * width; }

std::size_t operand_byte(const Form& form, std::size_t index, std::size_t width) {
  if (form.access != Access::load) return index * cell_bytes(form);
  return (form.is_packed ? room_for_offsets + 1 : barely_aligned_place(width)) *
         form.operands[index].type->size;
}

/// Declares the `p` from which `offset` vectors lead to that address.
std::string half_pointer(const Form& form, std::size_t width, std::string_view qualifiers,
                         const std::string& address) {
  return fmt::format("{0} half* p = ({0} half*)({1} - offset * {2}); ", qualifiers, address,
                     2 * (form.is_packed ? width : stored_width(width)));
}

std::string operand_declarations(const Form& form, std::size_t width) {
  if (form.access == Access::load) {
    return half_pointer(form, width, "IN const",
                        fmt::format("in + {}", operand_byte(form, 0, width)));
  }
  std::string text;
  for (std::size_t i = 0; i < form.operands.size(); ++i) {
    text += fmt::format("{0} {1} = *(IN const {0}*)(in + {2}); ", form.operand_type_at(i, width),
                        operand_name(i), operand_byte(form, i, width));
  }
  return text;
}

std::string destination(const Form& form, std::size_t width, std::string_view row) {
  const std::string address =
      fmt::format("{} + {}", row, result_place(form, width) * form.result->size);
  if (form.access == Access::store) return half_pointer(form, width, "OUT", address);
  return fmt::format("*(OUT {}*)({}) = ", form.result->vector_name(form.result_lanes(width)),
                     address);
}

}  // namespace

std::vector<Row> arrange(const Form& form, const Inputs& inputs) {
  std::map<Input, std::vector<std::size_t>> by_scalars;
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    Input scalars{};
    for (std::size_t i = 0; i < form.operands.size(); ++i) {
      if (form.operands[i].is_scalar) scalars[i] = inputs[index][i];
    }
    by_scalars[scalars].push_back(index);
  }
  std::vector<Row> rows;
  for (const auto& [scalars, alike] : by_scalars) {
    for (std::size_t first = 0; first < alike.size(); ++first) {
      Row& row = rows.emplace_back();
      for (std::size_t lane = 0; lane < most_lanes; ++lane) {
        row[lane] = alike[(first + lane) % alike.size()];
      }
    }
  }
  return rows;
}

std::size_t input_row_bytes(const Form& form) { return form.operands.size() * cell_bytes(form); }

Bytes pack_rows(const Form& form, const Inputs& inputs, std::span<const Row> rows) {
  const std::size_t row_bytes = input_row_bytes(form);
  Bytes packed(rows.size() * row_bytes);
  Bits lanes(most_lanes);
  for (std::size_t i = 0; i < form.operands.size(); ++i) {
    for (std::size_t row = 0; row < rows.size(); ++row) {
      for (std::size_t lane = 0; lane < most_lanes; ++lane)
        lanes[lane] = inputs[rows[row][lane]][i];
      const Bytes cell = form.operands[i].type->pack(lanes);
      for (const std::size_t width : form.widths) {
        std::copy_n(cell.begin(), stored_width(width) * form.operands[i].type->size,
                    &packed[row * row_bytes + operand_byte(form, i, width)]);
      }
    }
  }
  return packed;
}

std::size_t result_place(const Form& form, std::size_t width) {
  if (form.access == Access::store && !form.is_packed) return barely_aligned_place(width);
  const std::size_t aligned = width == 3 ? 56 : 2 * width;
  return form.access == Access::store && width != 1 ? aligned + 1 : aligned;
}

std::string row_statements(const Form& form) {
  std::string text;
  for (const std::size_t width : form.widths) {
    const auto statement = [&](std::string_view row) {
      return fmt::format("{{ {}{}; }}", destination(form, width, row), form.expression_at(width));
    };
    text += fmt::format("      {{ {}{}", operand_declarations(form, width), statement("out"));
    // x86 converts and stores a vector in one instruction, which takes any address. A driver that
    // assumes alignment only crashes where a branch parts the two, as when its compiler merges the
    // arms of a batch. So each case has such a branch of its own, and fails alone as in a batch.
    if (form.access == Access::store && form.is_packed && width >= 4) {
      text += " if (offset != 1) " + statement("out + zero");
    }
    text += " }\n";
  }
  return text;
}

}  // namespace clvet::opencl::overloads
