// A mapped range of a buffer, unmapped at the end of its scope unless that was done.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "suites/opencl/calls/queue.hpp"

namespace clvet::opencl {

class Mapping {
 public:
  /// Blocks until the first `size` bytes are mapped.
  Mapping(const Queue& queue, cl_mem buffer, cl_map_flags flags, std::size_t size,
          Parameter<cl_event*> done = nullptr);
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping();

  std::span<std::uint8_t> bytes() const { return bytes_; }
  void unmap(Parameter<cl_event*> done);

 private:
  const Queue& queue_;
  cl_mem buffer_;
  std::span<std::uint8_t> bytes_;
};

}  // namespace clvet::opencl
