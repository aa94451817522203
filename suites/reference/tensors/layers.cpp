#include "suites/reference/tensors/layers.hpp"

#include <algorithm>

// Where a library has a choice of formulas, the one here is the least accurate, so that its bound
// holds for the others.

namespace clvet::reference {
namespace {

const Bounded one = exact(1);

Bounded sigmoid(double x) { return one / (one + exponential(exact(-x))); }

Bounded activate(const Activation& activation, double x) {
  switch (activation.kind) {
    case Activation::Kind::sigmoid:
      return sigmoid(x);
    case Activation::Kind::tanh:
      return exact(2) * sigmoid(2 * x) - one;
    case Activation::Kind::clipped_relu:
      return exact(std::clamp(x, 0.0, activation.coefficient));
    case Activation::Kind::elu:
      return x > 0 ? exact(x) : exact(activation.coefficient) * (exponential(exact(x)) - one);
    default:
      return exact(std::max(x, 0.0));
  }
}

Bounded slope(const Activation& activation, double x) {
  const Bounded y = activate(activation, x);
  switch (activation.kind) {
    case Activation::Kind::sigmoid:
      return y * (one - y);
    case Activation::Kind::tanh:
      return one - y * y;
    case Activation::Kind::clipped_relu:
      return exact(x > 0 && x < activation.coefficient ? 1 : 0);
    case Activation::Kind::elu:
      return x > 0 ? one : y + exact(activation.coefficient);
    default:
      return exact(x > 0 ? 1 : 0);
  }
}

std::size_t channel_of(const Shape& shape, std::size_t index) {
  return index / shape.plane() % static_cast<std::size_t>(shape.c);
}

std::size_t parameter_of(const BatchNorm& layer, std::size_t index) {
  return layer.spatial ? channel_of(layer.input, index) : index % layer.parameters().size();
}

struct Moments {
  Bounded mean;
  Bounded variance;
  Bounded inverse_deviation;

  Bounded normalize(double x) const {
    return exact(x) * inverse_deviation - mean * inverse_deviation;
  }
};

Moments moments_from(const BatchNorm& layer, Bounded mean, Bounded variance) {
  return {mean, variance, inverse_root(variance + exact(layer.epsilon))};
}

std::vector<Moments> moments_of(const BatchNorm& layer, const Values& x) {
  std::vector<Sum> sums(layer.parameters().size());
  std::vector<Sum> squares(sums.size());
  for (std::size_t i = 0; i < x.size(); ++i) {
    sums[parameter_of(layer, i)].add(exact(x[i]));
    squares[parameter_of(layer, i)].add(exact(x[i]) * exact(x[i]));
  }
  std::vector<Moments> moments;
  for (std::size_t p = 0; p < sums.size(); ++p) {
    const Bounded mean = sums[p].mean();
    moments.push_back(moments_from(layer, mean, squares[p].mean() - mean * mean));
  }
  return moments;
}

Results normalized(const BatchNorm& layer, const std::vector<Moments>& moments, const Values& x,
                   const Values& scale, const Values& bias) {
  Results y;
  for (std::size_t i = 0; i < x.size(); ++i) {
    const std::size_t p = parameter_of(layer, i);
    const Bounded factor = exact(scale[p]) * moments[p].inverse_deviation;
    y.push_back(factor * exact(x[i]) + (exact(bias[p]) - factor * moments[p].mean));
  }
  return y;
}

/// The inputs that one output is the mean of, and what their sum is divided by.
struct Pool {
  std::vector<std::size_t> inputs;
  double divisor = 1;
};

Pool pool_at(const Pooling& layer, const Values& x, int plane, int row, int column) {
  Pool pool;
  for (int i = 0; i < layer.rows.size; ++i) {
    for (int j = 0; j < layer.columns.size; ++j) {
      const int h = layer.rows.source(row, i);
      const int w = layer.columns.source(column, j);
      if (h < 0 || h >= layer.input.h || w < 0 || w >= layer.input.w) continue;
      pool.inputs.push_back(layer.input.index(0, plane, h, w));
    }
  }
  if (layer.kind == Pooling::Kind::max) {
    const auto less = [&](std::size_t a, std::size_t b) { return x[a] < x[b]; };
    return {{*std::max_element(pool.inputs.begin(), pool.inputs.end(), less)}, 1};
  }
  pool.divisor = layer.kind == Pooling::Kind::average_with_padding
                     ? layer.rows.size * layer.columns.size
                     : static_cast<double>(pool.inputs.size());
  return pool;
}

std::vector<Pool> pools_of(const Pooling& layer, const Values& x) {
  const Shape output = layer.output();
  std::vector<Pool> pools;
  for (int plane = 0; plane < output.n * output.c; ++plane) {
    for (int row = 0; row < output.h; ++row) {
      for (int column = 0; column < output.w; ++column) {
        pools.push_back(pool_at(layer, x, plane, row, column));
      }
    }
  }
  return pools;
}

}  // namespace

Results Activation::forward(const Values& x) const {
  Results y;
  for (const double value : x) y.push_back(activate(*this, value));
  return y;
}

Results Activation::backward(const Values& x, const Values& dy) const {
  Results dx;
  for (std::size_t i = 0; i < x.size(); ++i) dx.push_back(slope(*this, x[i]) * exact(dy[i]));
  return dx;
}

Results dropout(const Values& values, const std::vector<bool>& kept, double rate) {
  const Bounded scale = one / (one - exact(rate));
  Results results;
  for (std::size_t i = 0; i < values.size(); ++i) {
    results.push_back(kept[i] ? scale * exact(values[i]) : exact(0));
  }
  return results;
}

double dropout_count_tolerance(std::size_t count) {
  // Hoeffding's inequality: a distance of t has a chance of at most 2 exp(-2 t² / count).
  constexpr double chance = 1e-9;
  return std::sqrt(static_cast<double>(count) * std::log(2 / chance) / 2);
}

Results bias_forward(const Shape& shape, const Values& bias) {
  Results y;
  for (std::size_t i = 0; i < shape.size(); ++i) y.push_back(exact(bias[channel_of(shape, i)]));
  return y;
}

Results bias_backward(const Shape& shape, const Values& dy) {
  std::vector<Sum> sums(static_cast<std::size_t>(shape.c));
  for (std::size_t i = 0; i < dy.size(); ++i) sums[channel_of(shape, i)].add(exact(dy[i]));
  return totals_of(sums);
}

Shape BatchNorm::parameters() const {
  return spatial ? Shape{1, input.c, 1, 1} : Shape{1, input.c, input.h, input.w};
}

Results BatchNorm::inference(const Values& x, const Values& scale, const Values& bias,
                             const Values& mean, const Values& variance) const {
  std::vector<Moments> moments;
  for (std::size_t p = 0; p < mean.size(); ++p) {
    moments.push_back(moments_from(*this, exact(mean[p]), exact(variance[p])));
  }
  return normalized(*this, moments, x, scale, bias);
}

BatchNorm::Training BatchNorm::training(const Values& x, const Values& scale,
                                        const Values& bias) const {
  const std::vector<Moments> moments = moments_of(*this, x);
  const double count = static_cast<double>(x.size()) / static_cast<double>(moments.size());
  Training results{.y = normalized(*this, moments, x, scale, bias)};
  for (const Moments& moment : moments) {
    results.mean.push_back(moment.mean);
    results.inverse_deviation.push_back(moment.inverse_deviation);
    results.unbiased_variance.push_back(moment.variance * (exact(count) / exact(count - 1)));
  }
  return results;
}

BatchNorm::Gradients BatchNorm::backward(const Values& x, const Values& scale,
                                         const Values& dy) const {
  const std::vector<Moments> moments = moments_of(*this, x);
  std::vector<Sum> of_scale(moments.size());
  std::vector<Sum> of_bias(moments.size());
  for (std::size_t i = 0; i < x.size(); ++i) {
    const std::size_t p = parameter_of(*this, i);
    of_scale[p].add(exact(dy[i]) * moments[p].normalize(x[i]));
    of_bias[p].add(exact(dy[i]));
  }
  Gradients gradients{.scale = totals_of(of_scale), .bias = totals_of(of_bias)};
  for (std::size_t i = 0; i < x.size(); ++i) {
    const std::size_t p = parameter_of(*this, i);
    const Bounded centred =
        exact(dy[i]) - of_bias[p].mean() - moments[p].normalize(x[i]) * of_scale[p].mean();
    gradients.x.push_back(exact(scale[p]) * moments[p].inverse_deviation * centred);
  }
  return gradients;
}

Shape Pooling::output() const {
  return {input.n, input.c, rows.positions(input.h), columns.positions(input.w)};
}

Results Pooling::forward(const Values& x) const {
  Results y;
  for (const Pool& pool : pools_of(*this, x)) {
    Sum sum;
    for (const std::size_t i : pool.inputs) sum.add(exact(x[i]) / exact(pool.divisor));
    y.push_back(sum.total());
  }
  return y;
}

Results Pooling::backward(const Values& x, const Values& dy) const {
  const std::vector<Pool> pools = pools_of(*this, x);
  std::vector<Sum> sums(x.size());
  for (std::size_t o = 0; o < pools.size(); ++o) {
    for (const std::size_t i : pools[o].inputs) sums[i].add(exact(dy[o]) / exact(pools[o].divisor));
  }
  return totals_of(sums);
}

}  // namespace clvet::reference
