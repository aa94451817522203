// The stand-in cuDNN's activation, dropout, batch normalization and pooling.
#include <algorithm>
#include <cmath>

#include "tests/stand_in_cuda/libraries/cudnn_objects.hpp"

using namespace stand_in;

namespace {

double activated(const cudnnActivationStruct& how, double x) {
  if (how.mode == CUDNN_ACTIVATION_SIGMOID) return 0.5 + 0.5 * std::tanh(x / 2);
  if (how.mode == CUDNN_ACTIVATION_TANH) return std::tanh(x);
  if (x < 0) return how.mode == CUDNN_ACTIVATION_ELU ? how.coefficient * std::expm1(x) : 0;
  return how.mode == CUDNN_ACTIVATION_CLIPPED_RELU ? std::fmin(x, how.coefficient) : x;
}

double derivative(const cudnnActivationStruct& how, double x, double y) {
  if (how.mode == CUDNN_ACTIVATION_SIGMOID) return y - y * y;
  if (how.mode == CUDNN_ACTIVATION_TANH) return (1 - y) * (1 + y);
  if (x < 0) return how.mode == CUDNN_ACTIVATION_ELU ? how.coefficient * std::exp(x) : 0;
  return how.mode == CUDNN_ACTIVATION_CLIPPED_RELU && x > how.coefficient ? 0 : 1;
}

/// A linear congruential generator, whose state lies in the caller's memory.
void draw_mask(const cudnnDropoutStruct& dropout, std::uint8_t* mask, int count) {
  auto& stored = *static_cast<std::uint64_t*>(dropout.states);
  std::uint64_t state = stored;
  const double rate = dropout.rate * (has_bug("dropout-drops-too-few") ? 0.9 : 1);
  for (int i = 0; i < count; ++i) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    mask[i] = static_cast<double>(state >> 32U) >= rate * 0x1p32 ? 1 : 0;
  }
  if (!has_bug("dropout-never-advances")) stored = state;
}

cudnnStatus_t drop(cudnnHandle_t handle, const cudnnDropoutStruct& dropout, const Tensor& tensor,
                   const void* from, void* to, void* reserve, std::size_t size, bool draws) {
  if (size < static_cast<std::size_t>(tensor.count()) || !on_device(reserve, size)) {
    return CUDNN_STATUS_BAD_PARAM;
  }
  return submit(handle, [=] {
    auto* const mask = static_cast<std::uint8_t*>(reserve);
    if (draws) draw_mask(dropout, mask, tensor.count());
    const float scale = has_bug("dropout-does-not-scale") ? 1 : 1 / (1 - dropout.rate);
    Reals values = tensor.load(from);
    for (int i = 0; i < tensor.count(); ++i) values[i] *= mask[i] != 0 ? scale : 0;
    tensor.store(to, values);
  });
}

/// With channels last, value i belongs to parameter i % count in either mode.
struct Normalizer {
  Tensor data;
  Tensor parameters;
  double epsilon;

  double members() const { return static_cast<double>(data.count()) / parameters.count(); }

  template <typename Term>
  Reals sums(Term term) const {
    Reals totals(parameters.count());
    for (int i = 0; i < data.count(); ++i) {
      const int p = i % parameters.count();
      totals[p] = data.narrowed(totals[p] + term(i, p));
    }
    return totals;
  }
  Reals mean(const Reals& x) const {
    return sums([&](int i, int /*p*/) { return x[i] / members(); });
  }
  Reals variance(const Reals& x, const Reals& means) const {
    return sums([&](int i, int p) { return std::pow(x[i] - means[p], 2) / members(); });
  }
  Reals inverse(Reals variances) const {
    const double added = has_bug("batchnorm-forgets-epsilon") ? 0 : epsilon;
    for (double& value : variances) value = std::pow(value + added, -0.5);
    return variances;
  }
  Reals apply(Reals x, const Reals& means, const Reals& inverses, const void* scale,
              const void* bias) const {
    const Reals scales = parameters.load(scale);
    const Reals biases = parameters.load(bias);
    for (int i = 0; i < data.count(); ++i) {
      const int p = i % parameters.count();
      x[i] = (x[i] - means[p]) * inverses[p] * scales[p] + biases[p];
    }
    return x;
  }
};

/// Calls `visit(output, inputs)` for each window. The padding is -1.
template <typename Visit>
void slide(const cudnnPoolingStruct& pooling, const Tensor& x, const Tensor& y, Visit visit) {
  for (int o = 0; o < y.count(); ++o) {
    const int pixel = o / y.c;
    const int top = pixel / y.w % y.h * pooling.stride[0] - pooling.padding[0];
    const int left = pixel % y.w * pooling.stride[1] - pooling.padding[1];
    std::vector<int> inputs;
    for (int row = top; row < top + pooling.window[0]; ++row) {
      for (int column = left; column < left + pooling.window[1]; ++column) {
        const bool inside = row >= 0 && row < x.h && column >= 0 && column < x.w;
        inputs.push_back(inside ? x.at(pixel / y.w / y.h, o % y.c, row, column) : -1);
      }
    }
    const bool padded = pooling.mode == CUDNN_POOLING_AVERAGE_COUNT_INCLUDE_PADDING ||
                        has_bug("pooling-counts-padding");
    if (!padded) std::erase(inputs, -1);
    visit(o, inputs);
  }
}

bool takes_maximum(const cudnnPoolingStruct& pooling) {
  return pooling.mode == CUDNN_POOLING_MAX || pooling.mode == CUDNN_POOLING_MAX_DETERMINISTIC;
}

}  // namespace

cudnnStatus_t cudnnActivationForward(cudnnHandle_t handle, cudnnActivationDescriptor_t activation,
                                     const void* alpha, cudnnTensorDescriptor_t x_tensor,
                                     const void* x, const void* beta,
                                     cudnnTensorDescriptor_t y_tensor, void* y) {
  STAND_IN_ENTER(cudnnStatus_t);
  const Output output(*y_tensor, y, alpha, beta);
  return submit(handle, [=, how = *activation, tensor = *x_tensor] {
    Reals values = tensor.load(x);
    for (double& value : values) value = activated(how, value);
    output(values);
  });
}

cudnnStatus_t cudnnActivationBackward(cudnnHandle_t handle, cudnnActivationDescriptor_t activation,
                                      const void* alpha, cudnnTensorDescriptor_t /*y_tensor*/,
                                      const void* y, cudnnTensorDescriptor_t /*dy_tensor*/,
                                      const void* dy, cudnnTensorDescriptor_t x_tensor,
                                      const void* x, const void* beta,
                                      cudnnTensorDescriptor_t dx_tensor, void* dx) {
  STAND_IN_ENTER(cudnnStatus_t);
  const Output output(*dx_tensor, dx, alpha, beta);
  return submit(handle, [=, how = *activation, tensor = *x_tensor] {
    const Reals xs = tensor.load(x);
    const Reals ys = tensor.load(y);
    Reals values = tensor.load(dy);
    for (int i = 0; i < tensor.count(); ++i) values[i] *= derivative(how, xs[i], ys[i]);
    output(values);
  });
}

cudnnStatus_t cudnnDropoutGetStatesSize(cudnnHandle_t /*handle*/, size_t* size) {
  *size = sizeof(std::uint64_t);
  return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnDropoutGetReserveSpaceSize(cudnnTensorDescriptor_t tensor, size_t* size) {
  *size = tensor->count();
  return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnSetDropoutDescriptor(cudnnDropoutDescriptor_t dropout, cudnnHandle_t handle,
                                        float rate, void* states, size_t size,
                                        unsigned long long seed) {
  STAND_IN_ENTER(cudnnStatus_t);
  if (size < sizeof(std::uint64_t) || !on_device(states, size)) return CUDNN_STATUS_BAD_PARAM;
  static unsigned calls = 0;
  if (has_bug("dropout-ignores-seed")) seed = 0;
  if (has_bug("dropout-seeds-itself")) seed += ++calls;
  *dropout = {rate, states};
  return submit(handle, [=] { *static_cast<std::uint64_t*>(states) = seed; });
}

cudnnStatus_t cudnnDropoutForward(cudnnHandle_t handle, cudnnDropoutDescriptor_t dropout,
                                  cudnnTensorDescriptor_t x_tensor, const void* x,
                                  cudnnTensorDescriptor_t /*y_tensor*/, void* y, void* reserve,
                                  size_t size) {
  STAND_IN_ENTER(cudnnStatus_t);
  return drop(handle, *dropout, *x_tensor, x, y, reserve, size, true);
}

cudnnStatus_t cudnnDropoutBackward(cudnnHandle_t handle, cudnnDropoutDescriptor_t dropout,
                                   cudnnTensorDescriptor_t dy_tensor, const void* dy,
                                   cudnnTensorDescriptor_t /*dx_tensor*/, void* dx, void* reserve,
                                   size_t size) {
  STAND_IN_ENTER(cudnnStatus_t);
  return drop(handle, *dropout, *dy_tensor, dy, dx, reserve, size, has_bug("dropout-draws-twice"));
}

cudnnStatus_t cudnnBatchNormalizationForwardInference(
    cudnnHandle_t handle, cudnnBatchNormMode_t /*mode*/, const void* alpha, const void* beta,
    cudnnTensorDescriptor_t x_tensor, const void* x, cudnnTensorDescriptor_t y_tensor, void* y,
    cudnnTensorDescriptor_t parameters, const void* scale, const void* bias, const void* mean,
    const void* variance, double epsilon) {
  STAND_IN_ENTER(cudnnStatus_t);
  const Output output(*y_tensor, y, alpha, beta);
  const Normalizer layer{*x_tensor, *parameters, epsilon};
  return submit(handle, [=] {
    output(layer.apply(layer.data.load(x), layer.parameters.load(mean),
                       layer.inverse(layer.parameters.load(variance)), scale, bias));
  });
}

cudnnStatus_t cudnnBatchNormalizationForwardTraining(
    cudnnHandle_t handle, cudnnBatchNormMode_t /*mode*/, const void* alpha, const void* beta,
    cudnnTensorDescriptor_t x_tensor, const void* x, cudnnTensorDescriptor_t y_tensor, void* y,
    cudnnTensorDescriptor_t parameters, const void* scale, const void* bias, double weight,
    void* running_mean, void* running_variance, double epsilon, void* saved_mean,
    void* saved_inverse) {
  STAND_IN_ENTER(cudnnStatus_t);
  const Output output(*y_tensor, y, alpha, beta);
  const Normalizer layer{*x_tensor, *parameters, epsilon};
  return submit(handle, [=] {
    const Reals values = layer.data.load(x);
    const Reals means = layer.mean(values);
    const Reals variances = layer.variance(values, means);
    const Reals inverses = layer.inverse(variances);
    output(layer.apply(values, means, inverses, scale, bias));
    const double bessel =
        has_bug("batchnorm-keeps-biased-variance") ? 1 : 1 + 1 / (layer.members() - 1);
    layer.parameters.store(running_mean, means, weight, 1 - weight);
    layer.parameters.store(running_variance, variances, weight * bessel, 1 - weight);
    layer.parameters.store(saved_mean, means);
    layer.parameters.store(saved_inverse, inverses);
  });
}

cudnnStatus_t cudnnBatchNormalizationBackward(cudnnHandle_t handle, cudnnBatchNormMode_t /*mode*/,
                                              const void* data_alpha, const void* data_beta,
                                              const void* alpha, const void* beta,
                                              cudnnTensorDescriptor_t x_tensor, const void* x,
                                              cudnnTensorDescriptor_t /*dy_tensor*/, const void* dy,
                                              cudnnTensorDescriptor_t dx_tensor, void* dx,
                                              cudnnTensorDescriptor_t parameters, const void* scale,
                                              void* d_scale, void* d_bias, double epsilon,
                                              const void* saved_mean, const void* saved_inverse) {
  STAND_IN_ENTER(cudnnStatus_t);
  const Output output(*dx_tensor, dx, data_alpha, data_beta);
  const Output scale_output(*parameters, d_scale, alpha, beta);
  const Output bias_output(*parameters, d_bias, alpha, beta);
  const Normalizer layer{*x_tensor, *parameters, epsilon};
  return submit(handle, [=] {
    const Reals xs = layer.data.load(x);
    const Reals scales = layer.parameters.load(scale);
    const bool saved = saved_mean != nullptr;
    const Reals means = saved ? layer.parameters.load(saved_mean) : layer.mean(xs);
    const Reals inverses =
        saved ? layer.parameters.load(saved_inverse) : layer.inverse(layer.variance(xs, means));
    Reals values = layer.data.load(dy);
    const auto normal = [&](int i, int p) { return (xs[i] - means[p]) * inverses[p]; };
    const Reals by_bias = layer.sums([&](int i, int /*p*/) { return values[i]; });
    const Reals by_scale = layer.sums([&](int i, int p) { return values[i] * normal(i, p); });
    const double share = has_bug("batchnorm-holds-statistics-fixed") ? 0 : 1 / layer.members();
    for (int i = 0; i < layer.data.count(); ++i) {
      const int p = i % layer.parameters.count();
      values[i] -= share * (by_bias[p] + by_scale[p] * normal(i, p));
      values[i] *= scales[p] * inverses[p];
    }
    output(values);
    scale_output(by_scale);
    bias_output(by_bias);
  });
}

cudnnStatus_t cudnnPoolingForward(cudnnHandle_t handle, cudnnPoolingDescriptor_t pooling,
                                  const void* alpha, cudnnTensorDescriptor_t x_tensor,
                                  const void* x, const void* beta, cudnnTensorDescriptor_t y_tensor,
                                  void* y) {
  STAND_IN_ENTER(cudnnStatus_t);
  const Output output(*y_tensor, y, alpha, beta);
  return submit(handle, [=, how = *pooling, from = *x_tensor, to = *y_tensor] {
    const Reals xs = from.load(x);
    Reals values(to.count());
    slide(how, from, to, [&](int o, const std::vector<int>& inputs) {
      double sum = 0;
      double largest = -INFINITY;
      for (const int i : inputs) {
        sum += i < 0 ? 0 : xs[i];
        largest = std::max(largest, i < 0 ? 0 : xs[i]);
      }
      values[o] = takes_maximum(how) ? largest : sum / static_cast<double>(inputs.size());
    });
    output(values);
  });
}

cudnnStatus_t cudnnPoolingBackward(cudnnHandle_t handle, cudnnPoolingDescriptor_t pooling,
                                   const void* alpha, cudnnTensorDescriptor_t y_tensor,
                                   const void* y, cudnnTensorDescriptor_t /*dy_tensor*/,
                                   const void* dy, cudnnTensorDescriptor_t x_tensor, const void* x,
                                   const void* beta, cudnnTensorDescriptor_t dx_tensor, void* dx) {
  STAND_IN_ENTER(cudnnStatus_t);
  const Output output(*dx_tensor, dx, alpha, beta);
  return submit(handle, [=, how = *pooling, from = *x_tensor, to = *y_tensor] {
    const Reals xs = from.load(x);
    const Reals ys = to.load(y);
    const Reals gradients = to.load(dy);
    const bool adds = !has_bug("pooling-forgets-overlaps");
    Reals values(from.count());
    slide(how, from, to, [&](int o, const std::vector<int>& inputs) {
      const double sharers = takes_maximum(how) ? 1 : static_cast<double>(inputs.size());
      for (const int i : inputs) {
        // Every value that equals the maximum gets the gradient, so a tie would show.
        if (i < 0 || (takes_maximum(how) && xs[i] != ys[o])) continue;
        values[i] = (adds ? values[i] : 0) + gradients[o] / sharers;
      }
    });
    output(values);
  });
}
