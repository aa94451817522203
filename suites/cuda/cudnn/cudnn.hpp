// cuDNN's entry points, the handle that a probe's cases share, and tensors in each of their forms.
#pragma once

#include <cudnn.h>

#include "suites/cuda/harness/operand.hpp"
#include "suites/reference/tensors/shape.hpp"

namespace clvet::cuda::cudnn {

using reference::Shape;

/// cuDNN 8 and 9 agree on all of these and their enumerations, but for the statuses' numbers.
class Api final : public Library {
 public:
  explicit Api(const Driver& driver)
      : Library(driver.watch(), {"libcudnn.so.9", "libcudnn.so.8"}) {}

  CLVET_CUDA_FUNCTION(cudnnCreate);
  CLVET_CUDA_FUNCTION(cudnnDestroy);
  CLVET_CUDA_FUNCTION(cudnnSetStream);
  CLVET_CUDA_FUNCTION(cudnnCreateTensorDescriptor);
  CLVET_CUDA_FUNCTION(cudnnDestroyTensorDescriptor);
  CLVET_CUDA_FUNCTION(cudnnSetTensor4dDescriptor);
  CLVET_CUDA_FUNCTION(cudnnGetTensor4dDescriptor);
  CLVET_CUDA_FUNCTION(cudnnCreateActivationDescriptor);
  CLVET_CUDA_FUNCTION(cudnnDestroyActivationDescriptor);
  CLVET_CUDA_FUNCTION(cudnnSetActivationDescriptor);
  CLVET_CUDA_FUNCTION(cudnnActivationForward);
  CLVET_CUDA_FUNCTION(cudnnActivationBackward);
  CLVET_CUDA_FUNCTION(cudnnCreateDropoutDescriptor);
  CLVET_CUDA_FUNCTION(cudnnDestroyDropoutDescriptor);
  CLVET_CUDA_FUNCTION(cudnnSetDropoutDescriptor);
  CLVET_CUDA_FUNCTION(cudnnDropoutGetStatesSize);
  CLVET_CUDA_FUNCTION(cudnnDropoutGetReserveSpaceSize);
  CLVET_CUDA_FUNCTION(cudnnDropoutForward);
  CLVET_CUDA_FUNCTION(cudnnDropoutBackward);
  CLVET_CUDA_FUNCTION(cudnnDeriveBNTensorDescriptor);
  CLVET_CUDA_FUNCTION(cudnnBatchNormalizationForwardInference);
  CLVET_CUDA_FUNCTION(cudnnBatchNormalizationForwardTraining);
  CLVET_CUDA_FUNCTION(cudnnBatchNormalizationBackward);
  CLVET_CUDA_FUNCTION(cudnnCreatePoolingDescriptor);
  CLVET_CUDA_FUNCTION(cudnnDestroyPoolingDescriptor);
  CLVET_CUDA_FUNCTION(cudnnSetPooling2dDescriptor);
  CLVET_CUDA_FUNCTION(cudnnGetPooling2dForwardOutputDim);
  CLVET_CUDA_FUNCTION(cudnnPoolingForward);
  CLVET_CUDA_FUNCTION(cudnnPoolingBackward);
  CLVET_CUDA_FUNCTION(cudnnCreateFilterDescriptor);
  CLVET_CUDA_FUNCTION(cudnnDestroyFilterDescriptor);
  CLVET_CUDA_FUNCTION(cudnnSetFilter4dDescriptor);
  CLVET_CUDA_FUNCTION(cudnnCreateConvolutionDescriptor);
  CLVET_CUDA_FUNCTION(cudnnDestroyConvolutionDescriptor);
  CLVET_CUDA_FUNCTION(cudnnSetConvolution2dDescriptor);
  CLVET_CUDA_FUNCTION(cudnnSetConvolutionGroupCount);
  CLVET_CUDA_FUNCTION(cudnnSetConvolutionMathType);
  CLVET_CUDA_FUNCTION(cudnnGetConvolution2dForwardOutputDim);
  CLVET_CUDA_FUNCTION(cudnnGetConvolutionForwardWorkspaceSize);
  CLVET_CUDA_FUNCTION(cudnnGetConvolutionBackwardDataWorkspaceSize);
  CLVET_CUDA_FUNCTION(cudnnGetConvolutionBackwardFilterWorkspaceSize);
  CLVET_CUDA_FUNCTION(cudnnConvolutionForward);
  CLVET_CUDA_FUNCTION(cudnnConvolutionBackwardData);
  CLVET_CUDA_FUNCTION(cudnnConvolutionBackwardFilter);
  CLVET_CUDA_FUNCTION(cudnnConvolutionBackwardBias);
  CLVET_CUDA_FUNCTION(cudnnAddTensor);

 private:
  const char* status_name(int status) const override;
};

struct Session {
  explicit Session(Device& device);

  /// On the device's stream, whatever the last case left.
  static const Session& of(Device& device);

  const Api& api;
  const Stream side_stream;  ///< It outlives the handle, which may be left on it.
  Owned<Api, cudnnHandle_t, &Api::cudnnDestroy> handle;
};

/// Calls `work`. Where cuDNN answers that it does not support what was asked, gives that answer.
/// A status that blames the installation is thrown on, whatever its name.
std::optional<std::string> refusal_of(const std::function<void()>& work);

/// How a case's tensors are kept and written: the last part of its name.
struct Form {
  std::string_view name;
  Precision precision = Precision::fp32;
  bool channels_last = false;
  Blend blend;

  /// Every cuDNN must support this one.
  bool basic() const { return name == "float"; }
  cudnnDataType_t type() const;
  cudnnTensorFormat_t format() const {
    return channels_last ? CUDNN_TENSOR_NHWC : CUDNN_TENSOR_NCHW;
  }
  Places places(const Shape& shape) const;
  Factors factors() const { return {blend, precision}; }

  Operand input(Device& device, const Shape& shape, const Values& values) const {
    return {device, precision, values, places(shape)};
  }
  Operand output(Device& device, const Shape& shape) const {
    return Operand::output(device, precision, blend, places(shape));
  }
  /// The terms of a long sum. cuDNN may keep its partial sums in halves, so for those they are
  /// small whole numbers.
  Operand terms(Device& device, const Shape& shape) const;
};

inline constexpr Form floats{"float"};
inline constexpr std::array forms{floats,
                                  Form{"half", Precision::fp16},
                                  Form{"double", Precision::fp64},
                                  Form{"float-nhwc", Precision::fp32, true},
                                  Form{"half-nhwc", Precision::fp16, true},
                                  Form{"float-blended", Precision::fp32, false, full_blend}};

/// Gives the worst error as a share of its tolerance.
using Check = std::function<double(Device&, const Form&)>;

/// Declares `cudnn/NAME/FORM`. It is skipped where cuDNN refuses a form that is not the basic one.
void add_case(Registry& registry, std::string_view name, std::string_view spec, const Form& form,
              const Check& check);

using TensorDescriptor = Owned<Api, cudnnTensorDescriptor_t, &Api::cudnnDestroyTensorDescriptor>;

TensorDescriptor describe_tensor(const Api& api, const Shape& shape, const Form& form);

std::string shape_text(const Shape& shape);
void expect_shape(std::string_view what, const Shape& got, const Shape& wanted);

}  // namespace clvet::cuda::cudnn
