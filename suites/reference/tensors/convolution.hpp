// Two-dimensional convolution and its gradients, with a bound for each family of algorithms.
#pragma once

#include "suites/reference/tensors/precision.hpp"
#include "suites/reference/tensors/shape.hpp"

namespace clvet::reference {

/// Each pass makes one of the tensors x, w and y, or its gradient, from the other two.
enum class Pass { forward, backward_data, backward_filter };

enum class Family { direct, fft, winograd };

struct Convolution {
  Shape input;
  int filters = 1;
  Window rows;
  Window columns;
  int groups = 1;
  bool flipped = false;  ///< A true convolution, where networks use cross-correlation.

  Shape filter() const { return {filters, input.c / groups, rows.size, columns.size}; }
  Shape output() const {
    return {input.n, filters, rows.positions(input.h), columns.positions(input.w)};
  }

  /// A pass's operands: x and w; dy and w; x and dy.
  Shape first(Pass pass) const { return pass == Pass::backward_data ? output() : input; }
  Shape second(Pass pass) const { return pass == Pass::backward_filter ? output() : filter(); }
  Shape result(Pass pass) const {
    return pass == Pass::forward ? output() : pass == Pass::backward_data ? input : filter();
  }
};

/// The bounds are for the `arithmetic_of(storage)`. Winograd's needs operands that are spread
/// evenly about zero. docs/suites/cudnn.md derives them.
Results convolve(const Convolution& layer, Pass pass, const Values& first, const Values& second,
                 Family family = Family::direct, Precision storage = Precision::fp32);

/// By how much the tiles of F(outputs × outputs, taps × taps) magnify a rounding error, as a
/// ratio of root mean squares, at the worst place in a tile. The tile's side is 6 or 13.
double winograd_gain(int outputs, int taps);

}  // namespace clvet::reference
