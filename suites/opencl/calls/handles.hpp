// OpenCL objects that release themselves.
#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "suites/opencl/calls/functions.hpp"
#include "suites/opencl/calls/query.hpp"

namespace clvet::opencl {

/// Owns one reference. It converts to the raw handle, so it can be passed to any call.
template <typename Raw, auto Release, auto GetInfo>
class Handle {
 public:
  Handle() = default;
  explicit Handle(Api& api, Raw raw = nullptr) : api_(&api), raw_(raw) {}
  Handle(Handle&& other) noexcept : api_(other.api_), raw_(std::exchange(other.raw_, nullptr)) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(api_, other.api_);
    std::swap(raw_, other.raw_);
    return *this;
  }
  ~Handle() {
    if (raw_ != nullptr && (api_->*Release).available()) {
      static_cast<void>((api_->*Release).status(raw_));
    }
  }

  operator Raw() const { return raw_; }
  Raw get() const { return raw_; }
  Api& api() const { return *api_; }

  /// For a call that returns the object through a pointer, as every enqueue does its event.
  Memory<Raw> receive() {
    *this = Handle(*api_);
    return out(raw_);
  }

  template <typename T>
  T query(cl_uint name) const {
    return opencl::query<T>(api_->*GetInfo, raw_, name);
  }

 private:
  Api* api_ = nullptr;
  Raw raw_ = nullptr;
};

using Context = Handle<cl_context, &Api::clReleaseContext, &Api::clGetContextInfo>;
/// A buffer, a sub-buffer or an image.
using Buffer = Handle<cl_mem, &Api::clReleaseMemObject, &Api::clGetMemObjectInfo>;
using Event = Handle<cl_event, &Api::clReleaseEvent, &Api::clGetEventInfo>;
using Sampler = Handle<cl_sampler, &Api::clReleaseSampler, &Api::clGetSamplerInfo>;

/// As a kernel's argument: that much local memory.
struct LocalBytes {
  std::size_t size;
};

class Kernel : public Handle<cl_kernel, &Api::clReleaseKernel, &Api::clGetKernelInfo> {
 public:
  using Handle::Handle;

  /// Takes a handle, LocalBytes or a value of a fixed-width type.
  template <typename T>
  void set_argument(cl_uint index, const T& value) const {
    if constexpr (std::is_same_v<T, LocalBytes>) {
      api().clSetKernelArg(*this, index, value.size, nullptr);
    } else if constexpr (requires { value.get(); }) {
      set_argument(index, value.get());
    } else {
      // NOLINTNEXTLINE(bugprone-sizeof-expression): the value may be a handle.
      api().clSetKernelArg(*this, index, sizeof value, in(value));
    }
  }

  template <typename... T>
  void set_arguments(const T&... values) const {
    cl_uint index = 0;
    (set_argument(index++, values), ...);
  }

  /// CL_KERNEL_WORK_GROUP_SIZE: the most work-items that a group of this kernel can have.
  std::size_t largest_group(cl_device_id device) const {
    return opencl::query<std::size_t>(api().clGetKernelWorkGroupInfo, get(), device,
                                      CL_KERNEL_WORK_GROUP_SIZE);
  }
};

class Program : public Handle<cl_program, &Api::clReleaseProgram, &Api::clGetProgramInfo> {
 public:
  using Handle::Handle;

  Kernel kernel(const std::string& name) const {
    return Kernel(api(), api().clCreateKernel(*this, text(name)));
  }
};

}  // namespace clvet::opencl
