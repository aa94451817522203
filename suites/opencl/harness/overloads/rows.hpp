// Where a form's operands and results lie in memory. Each work-item has a row of each, and
// evaluates the form at every width.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "suites/opencl/harness/overloads/form.hpp"

namespace clvet::opencl::overloads {

/// The index of the input in each lane.
using Row = std::array<std::size_t, most_lanes>;

/// One row for each input, such that every input meets every lane. The lanes of a row agree on
/// the operands that are scalars.
std::vector<Row> arrange(const Form& form, const Inputs& inputs);

std::size_t input_row_bytes(const Form& form);
Bytes pack_rows(const Form& form, const Inputs& inputs, std::span<const Row> rows);

/// In elements of the result's type. The gaps between the results must stay as they were.
inline constexpr std::size_t output_row_length = 64;
std::size_t result_place(const Form& form, std::size_t width);

/// OpenCL C that evaluates the form at each width, from the row at `in` to the row at `out`.
/// It also uses `offset`, from 0 to 2, and a `zero` that the compiler cannot know.
std::string row_statements(const Form& form);

}  // namespace clvet::opencl::overloads
