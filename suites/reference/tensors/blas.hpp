// BLAS on logical matrices, and where their elements lie in memory.
#pragma once

#include <cstddef>
#include <vector>

#include "suites/reference/tensors/bounded.hpp"

namespace clvet::reference {

/// For each element in logical order, its index in memory.
using Places = std::vector<std::size_t>;

Places vector_places(std::size_t count, std::size_t increment = 1);

/// The operand op(A) of a routine. Its logical order is column by column.
struct Matrix {
  std::size_t rows = 0;
  std::size_t columns = 0;
  bool transposed = false;  ///< A itself, which is stored column by column, is the transpose.
  std::size_t padding = 0;  ///< Unused elements after each stored column.

  std::size_t stored_rows() const { return transposed ? columns : rows; }
  std::size_t stored_columns() const { return transposed ? rows : columns; }
  std::size_t leading_dimension() const { return stored_rows() + padding; }
  std::size_t place(std::size_t row, std::size_t column) const {
    return transposed ? row * leading_dimension() + column : column * leading_dimension() + row;
  }
  Places places() const;
};

/// a × b, where they share `depth`: gemm; gemv if b is one column; dot if a is one row, too.
Results matrix_product(const Values& a, const Values& b, std::size_t depth);

/// x itself. Blended with a beta of 1, this is axpy.
Results unchanged(const Values& x);

}  // namespace clvet::reference
