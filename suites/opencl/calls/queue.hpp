// A command queue, with the commands that most cases need.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "suites/opencl/calls/handles.hpp"

namespace clvet::opencl {

/// One to three dimensions. With no `local`, the driver chooses the groups.
struct Range {
  std::vector<std::size_t> global;
  std::vector<std::size_t> local;
  std::vector<std::size_t> offset;
};

class Queue
    : public Handle<cl_command_queue, &Api::clReleaseCommandQueue, &Api::clGetCommandQueueInfo> {
 public:
  using Handle::Handle;

  /// Blocks until the values, a container or a span, are written `offset` bytes in.
  template <typename Values>
  void write(cl_mem buffer, const Values& values, std::size_t offset = 0) const {
    api().clEnqueueWriteBuffer(*this, buffer, CL_TRUE, offset, std::span(values).size_bytes(),
                               in(values), 0, nullptr, nullptr);
  }

  /// Blocks until `count` values are read from `offset` bytes in, over poison.
  template <typename T = std::uint8_t>
  std::vector<T> read(cl_mem buffer, std::size_t count, std::size_t offset = 0) const {
    std::vector<T> values(count);
    read_bytes(buffer, {reinterpret_cast<std::uint8_t*>(values.data()), count * sizeof(T)}, offset);
    return values;
  }

  /// Enqueues the kernel and does not wait. `done`, if given, receives the command's event.
  void launch(cl_kernel kernel, const Range& range, Event* done = nullptr) const;
  void finish() const { api().clFinish(*this); }

 private:
  void read_bytes(cl_mem buffer, std::span<std::uint8_t> bytes, std::size_t offset) const;
};

/// Finishes a queue at the end of a scope. Declare it after the host memory that non-blocking
/// commands use, so that a case that fails midway does not free memory under the driver.
class FinishOnExit {
 public:
  explicit FinishOnExit(const Queue& queue) : queue_(queue) {}
  FinishOnExit(const FinishOnExit&) = delete;
  FinishOnExit& operator=(const FinishOnExit&) = delete;
  ~FinishOnExit() { static_cast<void>(queue_.api().clFinish.status(queue_)); }

 private:
  const Queue& queue_;
};

}  // namespace clvet::opencl
