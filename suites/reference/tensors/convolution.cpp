#include "suites/reference/tensors/convolution.hpp"

#include <algorithm>

namespace clvet::reference {
namespace {

/// Calls `visit(x, y)` with the indices that one weight joins, from the planes that start there.
template <typename Visit>
void for_each_use(const Convolution& layer, int tap_row, int tap_column, Visit visit) {
  const Shape output = layer.output();
  const int i = layer.flipped ? layer.rows.size - 1 - tap_row : tap_row;
  const int j = layer.flipped ? layer.columns.size - 1 - tap_column : tap_column;
  for (int row = 0; row < output.h; ++row) {
    const int h = layer.rows.source(row, i);
    if (h < 0 || h >= layer.input.h) continue;
    for (int column = 0; column < output.w; ++column) {
      const int w = layer.columns.source(column, j);
      if (w < 0 || w >= layer.input.w) continue;
      visit(layer.input.index(0, 0, h, w), output.index(0, 0, row, column));
    }
  }
}

/// Calls `visit(x, w, y)` with the indices of each product of the forward pass.
template <typename Visit>
void for_each_product(const Convolution& layer, Visit visit) {
  const Shape filter = layer.filter();
  for (int image = 0; image < layer.input.n; ++image) {
    for (int k = 0; k < filter.n; ++k) {
      const int first_channel = k / (filter.n / layer.groups) * filter.c;
      const std::size_t y_plane = layer.output().index(image, k, 0, 0);
      for (int c = 0; c < filter.c; ++c) {
        const std::size_t x_plane = layer.input.index(image, first_channel + c, 0, 0);
        for (int tap = 0; tap < filter.h * filter.w; ++tap) {
          const std::size_t w = filter.index(k, c, 0, tap);
          for_each_use(layer, tap / filter.w, tap % filter.w,
                       [&](std::size_t x, std::size_t y) { visit(x_plane + x, w, y_plane + y); });
        }
      }
    }
  }
}

/// How many pairs of planes add up to one plane of the result.
double depth_of(const Convolution& layer, Pass pass) {
  const int channels = pass == Pass::forward ? layer.input.c : layer.filters;
  const int depth = pass == Pass::backward_filter ? layer.input.n : channels / layer.groups;
  return depth;
}

double sum_of_squares(std::span<const double> values) {
  double sum = 0;
  for (const double value : values) sum += value * value;
  return sum;
}

double largest_norm(const Values& values, std::size_t plane) {
  double largest = 0;
  for (std::size_t start = 0; start < values.size(); start += plane) {
    largest = std::max(largest, sum_of_squares({&values[start], plane}));
  }
  return std::sqrt(largest);
}

double root_mean_square(const Values& values) {
  return std::sqrt(sum_of_squares(values) / static_cast<double>(values.size()));
}

/// An FFT spreads its error over a whole plane, in proportion to the planes' norms.
double fft_error(const Convolution& layer, Pass pass, const Values& first, const Values& second) {
  constexpr double stages = 16;  // 256 × 256, the largest plane that cuDNN transforms.
  // In each of three transforms: a sum, a complex product, and a twiddle from a fast sine.
  constexpr double per_stage = 3 * (0.5 + 1.2 + 3.6);
  const double depth = depth_of(layer, pass);
  return (stages * per_stage + depth) * depth * largest_norm(first, layer.first(pass).plane()) *
         largest_norm(second, layer.second(pass).plane());
}

/// The worst case of Winograd's larger tile exceeds the result itself, so this bound is a
/// multiple of the error's standard deviation.
double winograd_error(const Convolution& layer, Pass pass, const Values& first,
                      const Values& second, Precision storage) {
  constexpr double transform_roundings = 16;
  constexpr double margin = 8;
  const int size = std::max(layer.rows.size, layer.columns.size) <= 3 ? 3 : 5;
  const int tile = size == 3 ? 4 : 9;
  const bool of_filter = pass == Pass::backward_filter;
  const int taps = of_filter ? tile : size;
  const double products = depth_of(layer, pass) * static_cast<double>(layer.second(pass).plane());
  const double typical = std::sqrt(products) * root_mean_square(first) * root_mean_square(second);
  const double computed = std::sqrt(products / (taps * taps) + transform_roundings);
  // The transformed tiles may be kept in the tensors' own precision.
  const double stored = epsilon_of(storage) / epsilon_of(arithmetic_of(storage));
  return winograd_gain(of_filter ? size : tile, taps) * typical * margin * (computed + stored);
}

/// The coefficients of the product of (x - point) over all the points but one.
Values polynomial_without(const Values& points, std::size_t left_out) {
  Values coefficients{1};
  for (std::size_t j = 0; j < points.size(); ++j) {
    if (j == left_out) continue;
    coefficients.insert(coefficients.begin(), 0);
    for (std::size_t i = 0; i + 1 < coefficients.size(); ++i) {
      coefficients[i] -= points[j] * coefficients[i + 1];
    }
  }
  return coefficients;
}

}  // namespace

double winograd_gain(int outputs, int taps) {
  // Toom-Cook on these points and infinity. Output i is the sum, over the points p, of p^i times
  // the filter's polynomial at p times the data weighted by p's Lagrange polynomial. Each term's
  // rounding error is in proportion to the term, and the variances add. The gain in variance
  // along one axis is the gain in deviation over two.
  const Values points = outputs + taps - 1 == 6
                            ? Values{0, 1, -1, 2, -2}
                            : Values{0, 1, -1, 0.5, -0.5, 1 / 3.0, -1 / 3.0, 1.5, -1.5, 2, -2, -3};
  Values variances(static_cast<std::size_t>(outputs));
  variances.back() = sum_of_squares(polynomial_without(points, points.size()));
  for (std::size_t j = 0; j < points.size(); ++j) {
    double term = sum_of_squares(polynomial_without(points, j));
    for (const double other : points) {
      if (other != points[j]) term /= (points[j] - other) * (points[j] - other);
    }
    double of_filter = 0;
    for (int tap = 0; tap < taps; ++tap) of_filter += std::pow(points[j], 2 * tap);
    for (std::size_t i = 0; i < variances.size(); ++i) {
      variances[i] += std::pow(points[j], 2 * i) * of_filter * term;
    }
  }
  return *std::max_element(variances.begin(), variances.end()) / taps;
}

Results convolve(const Convolution& layer, Pass pass, const Values& first, const Values& second,
                 Family family, Precision storage) {
  std::vector<Sum> sums(layer.result(pass).size());
  for_each_product(layer, [&](std::size_t x, std::size_t w, std::size_t y) {
    if (pass == Pass::forward) {
      sums[y].add(exact(first[x]) * exact(second[w]));
    } else if (pass == Pass::backward_data) {
      sums[x].add(exact(first[y]) * exact(second[w]));
    } else {
      sums[w].add(exact(first[x]) * exact(second[y]));
    }
  });
  Results results = totals_of(sums);
  if (family == Family::direct) return results;
  const double error = family == Family::fft ? fft_error(layer, pass, first, second)
                                             : winograd_error(layer, pass, first, second, storage);
  for (Bounded& result : results) result.error += error;
  return results;
}

}  // namespace clvet::reference
