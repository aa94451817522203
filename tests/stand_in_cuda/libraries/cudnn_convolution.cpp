// The stand-in cuDNN's convolution and bias. Every algorithm does the same plain sums, but each
// refuses layers and wants a workspace much as the real one does.
#include <cstring>

#include "tests/stand_in_cuda/libraries/cudnn_objects.hpp"

using namespace stand_in;

namespace {

enum class Unknown { y, x, w };

struct Call {
  Unknown unknown;
  int algorithm;
  cudnnConvolutionStruct how;
  Tensor x, w, y;

  /// Each algorithm, in order: General, Fourier, Winograd, or not implemented.
  char kind() const {
    const std::string_view kinds = unknown == Unknown::y   ? "GGG-FFWW"
                                   : unknown == Unknown::x ? "GGFFWW"
                                                           : "GGFG-WF";
    return kinds.at(algorithm);
  }

  cudnnStatus_t workspace(std::size_t* size) const {
    const bool fitting_arithmetic =
        (how.arithmetic == CUDNN_DATA_DOUBLE) == (x.type == CUDNN_DATA_DOUBLE);
    if (x.c != w.c * how.groups || y.c != w.n || !fitting_arithmetic) return CUDNN_STATUS_BAD_PARAM;
    const bool dense = how.stride == Pair{1, 1} && how.dilation == Pair{1, 1};
    const bool transformable = dense && x.type != CUDNN_DATA_DOUBLE;
    const bool supported = kind() == 'G' ||
                           (kind() == 'F' && transformable && x.format == CUDNN_TENSOR_NCHW) ||
                           (kind() == 'W' && transformable && w.h == w.w && w.h > 1);
    *size = std::size_t{1000} * algorithm;
    return supported ? CUDNN_STATUS_SUCCESS : CUDNN_STATUS_NOT_SUPPORTED;
  }

  /// For each pixel of y and each tap, where x's pixel starts; -1 on the padding.
  std::vector<int> patches() const {
    const bool flips = how.mode == CUDNN_CONVOLUTION && !has_bug("convolution-never-flips");
    const int taps = w.h * w.w;
    std::vector<int> starts;
    for (int pixel = 0; pixel < y.n * y.h * y.w; ++pixel) {
      for (int i = 0; i < taps; ++i) {
        const int tap = flips ? taps - 1 - i : i;
        const int row =
            pixel / y.w % y.h * how.stride[0] + tap / w.w * how.dilation[0] - how.padding[0];
        const int column =
            pixel % y.w * how.stride[1] + tap % w.w * how.dilation[1] - how.padding[1];
        const bool inside = row >= 0 && row < x.h && column >= 0 && column < x.w;
        starts.push_back(inside ? x.at(pixel / y.w / y.h, 0, row, column) : -1);
      }
    }
    // One tap of one pixel, in mid-image.
    if (algorithm == setting("faulty-algorithm", -1)) starts[(y.w + 2) * taps + taps / 2] = -1;
    return starts;
  }

  Reals operand(const Tensor& tensor, const void* data) const {
    Reals values = data != nullptr ? tensor.load(data) : Reals(tensor.count());
    if (x.type == CUDNN_DATA_FLOAT && how.math != CUDNN_FMA_MATH) {
      for (double& value : values) value = to_tf32(value);
    }
    return values;
  }

  /// The unknown's data is null.
  Reals solve(const void* x_data, const void* w_data, const void* y_data) const {
    Reals xs = operand(x, x_data);
    Reals ws = operand(w, w_data);
    Reals ys = operand(y, y_data);
    const std::vector<int> starts = patches();
    const int taps = w.h * w.w;
    for (int o = 0; o < y.count(); ++o) {
      const int filter = o % y.c;
      for (int tap = 0; tap < taps; ++tap) {
        const int start = starts[o / y.c * taps + tap];
        if (start < 0) continue;
        double* const in = &xs[start + filter * how.groups / w.n * w.c];
        double* const weights = &ws[w.at(filter, 0, 0, tap)];
        for (int c = 0; c < w.c; ++c) {
          if (unknown == Unknown::y) ys[o] = x.narrowed(ys[o] + in[c] * weights[c]);
          if (unknown == Unknown::x) in[c] = x.narrowed(in[c] + ys[o] * weights[c]);
          if (unknown == Unknown::w) weights[c] = x.narrowed(weights[c] + ys[o] * in[c]);
        }
      }
    }
    return unknown == Unknown::y ? ys : unknown == Unknown::x ? xs : ws;
  }

  cudnnStatus_t start(cudnnHandle_t handle, const void* x_data, const void* w_data,
                      const void* y_data, void* space, std::size_t size,
                      const Output& output) const {
    std::size_t needed = 0;
    if (const cudnnStatus_t status = workspace(&needed)) return status;
    if (size < needed || (needed > 0 && !on_device(space, needed))) return CUDNN_STATUS_BAD_PARAM;
    return submit(handle, [=, *this] {
      std::memset(space, 0, needed + (has_bug("convolution-overruns-workspace") ? 4 : 0));
      output(solve(x_data, w_data, y_data));
    });
  }
};

}  // namespace

cudnnStatus_t cudnnGetConvolutionForwardWorkspaceSize(
    cudnnHandle_t /*handle*/, cudnnTensorDescriptor_t x, cudnnFilterDescriptor_t w,
    cudnnConvolutionDescriptor_t how, cudnnTensorDescriptor_t y,
    cudnnConvolutionFwdAlgo_t algorithm, size_t* size) {
  STAND_IN_ENTER(cudnnStatus_t);
  return Call{Unknown::y, algorithm, *how, *x, *w, *y}.workspace(size);
}

cudnnStatus_t cudnnGetConvolutionBackwardDataWorkspaceSize(
    cudnnHandle_t /*handle*/, cudnnFilterDescriptor_t w, cudnnTensorDescriptor_t dy,
    cudnnConvolutionDescriptor_t how, cudnnTensorDescriptor_t dx,
    cudnnConvolutionBwdDataAlgo_t algorithm, size_t* size) {
  STAND_IN_ENTER(cudnnStatus_t);
  return Call{Unknown::x, algorithm, *how, *dx, *w, *dy}.workspace(size);
}

cudnnStatus_t cudnnGetConvolutionBackwardFilterWorkspaceSize(
    cudnnHandle_t /*handle*/, cudnnTensorDescriptor_t x, cudnnTensorDescriptor_t dy,
    cudnnConvolutionDescriptor_t how, cudnnFilterDescriptor_t dw,
    cudnnConvolutionBwdFilterAlgo_t algorithm, size_t* size) {
  STAND_IN_ENTER(cudnnStatus_t);
  return Call{Unknown::w, algorithm, *how, *x, *dw, *dy}.workspace(size);
}

cudnnStatus_t cudnnConvolutionForward(cudnnHandle_t handle, const void* alpha,
                                      cudnnTensorDescriptor_t x_tensor, const void* x,
                                      cudnnFilterDescriptor_t w_tensor, const void* w,
                                      cudnnConvolutionDescriptor_t how,
                                      cudnnConvolutionFwdAlgo_t algorithm, void* space, size_t size,
                                      const void* beta, cudnnTensorDescriptor_t y_tensor, void* y) {
  STAND_IN_ENTER(cudnnStatus_t);
  const Call call{Unknown::y, algorithm, *how, *x_tensor, *w_tensor, *y_tensor};
  return call.start(handle, x, w, nullptr, space, size, {*y_tensor, y, alpha, beta});
}

cudnnStatus_t cudnnConvolutionBackwardData(cudnnHandle_t handle, const void* alpha,
                                           cudnnFilterDescriptor_t w_tensor, const void* w,
                                           cudnnTensorDescriptor_t dy_tensor, const void* dy,
                                           cudnnConvolutionDescriptor_t how,
                                           cudnnConvolutionBwdDataAlgo_t algorithm, void* space,
                                           size_t size, const void* beta,
                                           cudnnTensorDescriptor_t dx_tensor, void* dx) {
  STAND_IN_ENTER(cudnnStatus_t);
  const Call call{Unknown::x, algorithm, *how, *dx_tensor, *w_tensor, *dy_tensor};
  return call.start(handle, nullptr, w, dy, space, size, {*dx_tensor, dx, alpha, beta});
}

cudnnStatus_t cudnnConvolutionBackwardFilter(cudnnHandle_t handle, const void* alpha,
                                             cudnnTensorDescriptor_t x_tensor, const void* x,
                                             cudnnTensorDescriptor_t dy_tensor, const void* dy,
                                             cudnnConvolutionDescriptor_t how,
                                             cudnnConvolutionBwdFilterAlgo_t algorithm, void* space,
                                             size_t size, const void* beta,
                                             cudnnFilterDescriptor_t dw_tensor, void* dw) {
  STAND_IN_ENTER(cudnnStatus_t);
  const Call call{Unknown::w, algorithm, *how, *x_tensor, *dw_tensor, *dy_tensor};
  return call.start(handle, x, nullptr, dy, space, size, {*dw_tensor, dw, alpha, beta});
}

cudnnStatus_t cudnnAddTensor(cudnnHandle_t handle, const void* alpha,
                             cudnnTensorDescriptor_t bias_tensor, const void* bias,
                             const void* beta, cudnnTensorDescriptor_t y_tensor, void* y) {
  STAND_IN_ENTER(cudnnStatus_t);
  if (!bias_tensor->shaped_as({.n = 1, .c = y_tensor->c, .h = 1, .w = 1})) {
    return CUDNN_STATUS_NOT_SUPPORTED;
  }
  const Output output(*y_tensor, y, alpha, beta);
  return submit(handle, [=, from = *bias_tensor, to = *y_tensor] {
    const Reals biases = from.load(bias);
    Reals values(to.count());
    for (int i = 0; i < to.count(); ++i) values[i] = biases[i % to.c];
    output(values);
  });
}

cudnnStatus_t cudnnConvolutionBackwardBias(cudnnHandle_t handle, const void* alpha,
                                           cudnnTensorDescriptor_t dy_tensor, const void* dy,
                                           const void* beta, cudnnTensorDescriptor_t db_tensor,
                                           void* db) {
  STAND_IN_ENTER(cudnnStatus_t);
  if (!db_tensor->shaped_as({.n = 1, .c = dy_tensor->c, .h = 1, .w = 1})) {
    return CUDNN_STATUS_BAD_PARAM;
  }
  const Output output(*db_tensor, db, alpha, beta);
  return submit(handle, [=, from = *dy_tensor] {
    const Reals values = from.load(dy);
    Reals sums(from.c);
    for (int i = 0; i < from.count(); ++i)
      sums[i % from.c] = from.narrowed(sums[i % from.c] + values[i]);
    output(sums);
  });
}
