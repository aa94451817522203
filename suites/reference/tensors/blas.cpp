#include "suites/reference/tensors/blas.hpp"

namespace clvet::reference {

Places vector_places(std::size_t count, std::size_t increment) {
  Places places(count);
  for (std::size_t i = 0; i < count; ++i) places[i] = i * increment;
  return places;
}

Places Matrix::places() const {
  Places all;
  for (std::size_t column = 0; column < columns; ++column) {
    for (std::size_t row = 0; row < rows; ++row) all.push_back(place(row, column));
  }
  return all;
}

Results matrix_product(const Values& a, const Values& b, std::size_t depth) {
  const std::size_t rows = a.size() / depth;
  const std::size_t columns = b.size() / depth;
  std::vector<Sum> sums(rows * columns);
  for (std::size_t column = 0; column < columns; ++column) {
    for (std::size_t step = 0; step < depth; ++step) {
      const Bounded factor = exact(b[column * depth + step]);
      for (std::size_t row = 0; row < rows; ++row) {
        sums[column * rows + row].add(exact(a[step * rows + row]) * factor);
      }
    }
  }
  return totals_of(sums);
}

Results unchanged(const Values& x) {
  Results results;
  for (const double value : x) results.push_back(exact(value));
  return results;
}

}  // namespace clvet::reference
