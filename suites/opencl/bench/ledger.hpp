// A ledger in a buffer.
#pragma once

#include <cstddef>

#include "suites/measure/ledger.hpp"
#include "suites/opencl/calls/device.hpp"

namespace clvet::opencl::bench {

class Ledger final : public methods::Ledger {
 public:
  Ledger(Device& device, const Queue& queue, std::size_t entries)
      : methods::Ledger(device.random(), entries),
        queue_(queue),
        buffer_(device.make_buffer(CL_MEM_READ_WRITE, entries * sizeof(cl_uint))) {
    queue.write(buffer_, opening());
  }

  /// Lets it be a kernel's argument.
  cl_mem get() const { return buffer_; }

 private:
  methods::Words read(std::size_t count) const override {
    return queue_.read<cl_uint>(buffer_, count);
  }

  const Queue& queue_;
  Buffer buffer_;
};

}  // namespace clvet::opencl::bench
