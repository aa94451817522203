// What the stand-in cuDNN's handle and descriptors hold.
#pragma once

#include <cudnn.h>

#include <array>

#include "tests/stand_in_cuda/libraries/numbers.hpp"

namespace stand_in {

using Reals = std::vector<double>;
using Pair = std::array<int, 2>;  ///< For the rows and the columns.

struct Tensor {
  cudnnDataType_t type = CUDNN_DATA_FLOAT;
  cudnnTensorFormat_t format = CUDNN_TENSOR_NCHW;
  int n = 0, c = 0, h = 0, w = 0;

  int count() const { return n * c * h * w; }
  bool shaped_as(const Tensor& other) const {
    return n == other.n && c == other.c && h == other.h && w == other.w;
  }
  cudaDataType numbers() const {
    return type == CUDNN_DATA_DOUBLE ? CUDA_R_64F
           : type == CUDNN_DATA_HALF ? CUDA_R_16F
                                     : CUDA_R_32F;
  }
  /// As the GPU's arithmetic would round it.
  double narrowed(double value) const {
    return type == CUDNN_DATA_DOUBLE ? value : static_cast<float>(value);
  }

  /// Where a value stands in what `load` gives and `store` takes: channels last.
  int at(int image, int channel, int row, int column) const {
    return ((image * h + row) * w + column) * c + channel;
  }
  Reals load(const void* data) const;
  void store(void* data, const Reals& values, double alpha = 1, double beta = 0) const;
};

/// A tensor that a call writes. The factors are read at once, as cuDNN reads them.
class Output {
 public:
  Output(const Tensor& tensor, void* data, const void* alpha, const void* beta)
      : tensor_(tensor),
        data_(data),
        alpha_(factor(alpha, tensor.numbers())),
        beta_(has_bug("cudnn-ignores-beta") ? 0 : factor(beta, tensor.numbers())) {}

  void operator()(const Reals& values) const { tensor_.store(data_, values, alpha_, beta_); }

 private:
  Tensor tensor_;
  void* data_;
  double alpha_;
  double beta_;
};

cudnnStatus_t submit(cudnnHandle_t handle, std::function<void()> work);

}  // namespace stand_in

struct cudnnContext {
  cudaStream_t stream = nullptr;
};

struct cudnnTensorStruct : stand_in::Tensor {};
struct cudnnFilterStruct : stand_in::Tensor {};

struct cudnnActivationStruct {
  cudnnActivationMode_t mode;
  double coefficient;
};

struct cudnnDropoutStruct {
  float rate;
  void* states;
};

struct cudnnPoolingStruct {
  cudnnPoolingMode_t mode;
  stand_in::Pair window, padding, stride;
};

struct cudnnConvolutionStruct {
  stand_in::Pair padding, stride, dilation;
  cudnnConvolutionMode_t mode;
  cudnnDataType_t arithmetic;
  int groups = 1;
  cudnnMathType_t math = CUDNN_DEFAULT_MATH;
};
