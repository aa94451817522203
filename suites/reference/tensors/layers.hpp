// A network's layers, forward and backward, but for convolution.
#pragma once

#include <vector>

#include "suites/reference/tensors/bounded.hpp"
#include "suites/reference/tensors/shape.hpp"

namespace clvet::reference {

struct Activation {
  enum class Kind { sigmoid, relu, tanh, clipped_relu, elu };

  Kind kind = Kind::relu;
  double coefficient = 0;  ///< The ceiling of clipped_relu, or the alpha of elu.

  Results forward(const Values& x) const;
  Results backward(const Values& x, const Values& dy) const;
};

/// Forward and backward alike: what is kept is scaled by 1 / (1 - rate).
Results dropout(const Values& values, const std::vector<bool>& kept, double rate);
/// A fair generator's count of drops is further than this from its mean once in 10^9 times.
double dropout_count_tolerance(std::size_t count);

/// Adds one value for each channel.
Results bias_forward(const Shape& shape, const Values& bias);
Results bias_backward(const Shape& shape, const Values& dy);

struct BatchNorm {
  Shape input;
  bool spatial = true;  ///< One mean for each channel, not for each channel, row and column.
  double epsilon = 0;

  struct Training {
    Results y;
    Results mean;
    Results inverse_deviation;  ///< From the biased variance, which normalizes.
    Results unbiased_variance;  ///< Which the running variance follows.
  };
  struct Gradients {
    Results x;
    Results scale;
    Results bias;
  };

  Shape parameters() const;
  Results inference(const Values& x, const Values& scale, const Values& bias, const Values& mean,
                    const Values& variance) const;
  Training training(const Values& x, const Values& scale, const Values& bias) const;
  Gradients backward(const Values& x, const Values& scale, const Values& dy) const;
};

struct Pooling {
  enum class Kind { max, average_with_padding, average_without_padding };

  Kind kind = Kind::max;
  Shape input;
  Window rows;
  Window columns;

  Shape output() const;
  /// The padding never wins a maximum.
  Results forward(const Values& x) const;
  /// Libraries differ on who gets the gradient of a tie, so a window's values should be distinct.
  Results backward(const Values& x, const Values& dy) const;
};

}  // namespace clvet::reference
