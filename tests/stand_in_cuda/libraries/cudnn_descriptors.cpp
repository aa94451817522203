// The stand-in cuDNN's handle, descriptors and shapes.
#include "tests/stand_in_cuda/libraries/cudnn_objects.hpp"

using namespace stand_in;

namespace {

/// For each value, channels last, its index in memory.
std::vector<int> order_of(const Tensor& tensor) {
  const bool last = tensor.format == CUDNN_TENSOR_NHWC && !has_bug("cudnn-ignores-format");
  const int pixels = tensor.h * tensor.w;
  std::vector<int> order;
  for (int image = 0; image < tensor.n; ++image) {
    for (int pixel = 0; pixel < pixels; ++pixel) {
      for (int channel = 0; channel < tensor.c; ++channel) {
        order.push_back(last ? static_cast<int>(order.size())
                             : (image * tensor.c + channel) * pixels + pixel);
      }
    }
  }
  return order;
}

int fitting(int length, int padding, int reach, int stride) {
  const int overhang = has_bug("cudnn-rounds-shapes-up") ? stride - 1 : 0;
  int count = 0;
  for (int start = -padding; start + reach <= length + padding + overhang; start += stride) ++count;
  return count;
}

}  // namespace

Reals Tensor::load(const void* data) const {
  const Numbers memory{data, numbers()};
  Reals values(count());
  if (!memory.reachable(count())) {
    poison(CUDA_ERROR_ILLEGAL_ADDRESS);
    return values;
  }
  const std::vector<int> order = order_of(*this);
  for (int i = 0; i < count(); ++i) values[i] = memory.get(order[i]);
  return values;
}

void Tensor::store(void* data, const Reals& values, double alpha, double beta) const {
  const Numbers memory{data, numbers()};
  if (!memory.reachable(count())) return poison(CUDA_ERROR_ILLEGAL_ADDRESS);
  const std::vector<int> order = order_of(*this);
  const bool reads_prior = beta != 0 || has_bug("cudnn-reads-prior");
  for (int i = 0; i < count(); ++i) {
    memory.set(order[i], alpha * values[i] + (reads_prior ? beta * memory.get(order[i]) : 0));
  }
}

cudnnStatus_t stand_in::submit(cudnnHandle_t handle, std::function<void()> work) {
  enqueue(handle->stream, std::move(work));
  return CUDNN_STATUS_SUCCESS;
}

const char* cudnnGetErrorString(cudnnStatus_t status) {
  switch (status) {
    case CUDNN_STATUS_SUCCESS:
      return "CUDNN_STATUS_SUCCESS";
    case CUDNN_STATUS_NOT_INITIALIZED:
      return "CUDNN_STATUS_NOT_INITIALIZED";
    case CUDNN_STATUS_BAD_PARAM:
      return "CUDNN_STATUS_BAD_PARAM";
    case CUDNN_STATUS_NOT_SUPPORTED:
      return "CUDNN_STATUS_NOT_SUPPORTED";
    case CUDNN_STATUS_EXECUTION_FAILED:
      return "CUDNN_STATUS_EXECUTION_FAILED";
    default:
      return "CUDNN_UNKNOWN_STATUS";
  }
}

cudnnStatus_t cudnnGetProperty(libraryPropertyType type, int* value) {
  STAND_IN_ENTER(cudnnStatus_t);
  *value = type == MAJOR_VERSION   ? CUDNN_MAJOR
           : type == MINOR_VERSION ? CUDNN_MINOR
                                   : CUDNN_PATCHLEVEL;
  return CUDNN_STATUS_SUCCESS;
}

size_t cudnnGetCudartVersion() { return setting("cudnn-cuda-version", 13000); }

#define STAND_IN_LIFE(Name, Object)                  \
  cudnnStatus_t cudnnCreate##Name(Object** made) {   \
    STAND_IN_ENTER(cudnnStatus_t);                   \
    *made = new Object{};                            \
    return CUDNN_STATUS_SUCCESS;                     \
  }                                                  \
  cudnnStatus_t cudnnDestroy##Name(Object* object) { \
    delete object;                                   \
    return CUDNN_STATUS_SUCCESS;                     \
  }

STAND_IN_LIFE(, cudnnContext)
STAND_IN_LIFE(TensorDescriptor, cudnnTensorStruct)
STAND_IN_LIFE(FilterDescriptor, cudnnFilterStruct)
STAND_IN_LIFE(ActivationDescriptor, cudnnActivationStruct)
STAND_IN_LIFE(DropoutDescriptor, cudnnDropoutStruct)
STAND_IN_LIFE(PoolingDescriptor, cudnnPoolingStruct)
STAND_IN_LIFE(ConvolutionDescriptor, cudnnConvolutionStruct)

cudnnStatus_t cudnnSetStream(cudnnHandle_t handle, cudaStream_t stream) {
  STAND_IN_ENTER(cudnnStatus_t);
  handle->stream = stream;
  return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnSetTensor4dDescriptor(cudnnTensorDescriptor_t tensor, cudnnTensorFormat_t format,
                                         cudnnDataType_t type, int n, int c, int h, int w) {
  *tensor = {{type, format, n, c, h, w}};
  return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnGetTensor4dDescriptor(cudnnTensorDescriptor_t tensor, cudnnDataType_t* type,
                                         int* n, int* c, int* h, int* w, int* n_stride,
                                         int* c_stride, int* h_stride, int* w_stride) {
  const bool last = tensor->format == CUDNN_TENSOR_NHWC;
  *type = tensor->type;
  *n = tensor->n;
  *c = tensor->c;
  *h = tensor->h;
  *w = tensor->w;
  *w_stride = last ? *c : 1;
  *h_stride = *w * *w_stride;
  *c_stride = last ? 1 : *h * *w;
  *n_stride = *c * *h * *w;
  return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnDeriveBNTensorDescriptor(cudnnTensorDescriptor_t derived,
                                            cudnnTensorDescriptor_t x, cudnnBatchNormMode_t mode) {
  *derived = *x;
  derived->n = 1;
  if (x->type == CUDNN_DATA_HALF && !has_bug("batchnorm-parameters-in-halves")) {
    derived->type = CUDNN_DATA_FLOAT;
  }
  if (mode != CUDNN_BATCHNORM_PER_ACTIVATION) derived->h = derived->w = 1;
  return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnSetFilter4dDescriptor(cudnnFilterDescriptor_t filter, cudnnDataType_t type,
                                         cudnnTensorFormat_t format, int k, int c, int h, int w) {
  *filter = {{type, format, k, c, h, w}};
  return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnSetActivationDescriptor(cudnnActivationDescriptor_t activation,
                                           cudnnActivationMode_t mode,
                                           cudnnNanPropagation_t /*nans*/, double coefficient) {
  *activation = {mode, has_bug("activation-ignores-coefficient") ? 1 : coefficient};
  return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnSetPooling2dDescriptor(cudnnPoolingDescriptor_t pooling, cudnnPoolingMode_t mode,
                                          cudnnNanPropagation_t /*nans*/, int height, int width,
                                          int pad_h, int pad_w, int u, int v) {
  *pooling = {mode, {height, width}, {pad_h, pad_w}, {u, v}};
  return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnGetPooling2dForwardOutputDim(cudnnPoolingDescriptor_t pooling,
                                                cudnnTensorDescriptor_t x, int* n, int* c, int* h,
                                                int* w) {
  *n = x->n;
  *c = x->c;
  *h = fitting(x->h, pooling->padding[0], pooling->window[0], pooling->stride[0]);
  *w = fitting(x->w, pooling->padding[1], pooling->window[1], pooling->stride[1]);
  return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnSetConvolution2dDescriptor(cudnnConvolutionDescriptor_t convolution, int pad_h,
                                              int pad_w, int u, int v, int dilation_h,
                                              int dilation_w, cudnnConvolutionMode_t mode,
                                              cudnnDataType_t arithmetic) {
  *convolution = {{pad_h, pad_w}, {u, v}, {dilation_h, dilation_w}, mode, arithmetic};
  return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnSetConvolutionGroupCount(cudnnConvolutionDescriptor_t convolution, int groups) {
  convolution->groups = groups;
  return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnSetConvolutionMathType(cudnnConvolutionDescriptor_t convolution,
                                          cudnnMathType_t math) {
  STAND_IN_ENTER(cudnnStatus_t);
  convolution->math = math;
  return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnGetConvolution2dForwardOutputDim(cudnnConvolutionDescriptor_t convolution,
                                                    cudnnTensorDescriptor_t x,
                                                    cudnnFilterDescriptor_t filter, int* n, int* c,
                                                    int* h, int* w) {
  if (x->c != filter->c * convolution->groups) return CUDNN_STATUS_BAD_PARAM;
  const auto along = [&](int axis, int length, int taps) {
    const int reach = taps + (taps - 1) * (convolution->dilation.at(axis) - 1);
    return fitting(length, convolution->padding.at(axis), reach, convolution->stride.at(axis));
  };
  *n = x->n;
  *c = filter->n;
  *h = along(0, x->h, filter->h);
  *w = along(1, x->w, filter->w);
  return CUDNN_STATUS_SUCCESS;
}
