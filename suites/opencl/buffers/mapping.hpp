// A mapped region of a buffer, which is unmapped even if the case fails.
#pragma once

#include "suites/opencl/buffers/mirrored_buffer.hpp"

namespace clvet::opencl::buffers {

class Mapping {
 public:
  /// Returns when the map is complete, whether by blocking or by waiting for its event.
  Mapping(Device& device, const Target& target, cl_map_flags flags, cl_bool blocking = CL_TRUE);
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping();

  std::span<std::uint8_t> bytes() const { return bytes_; }
  void expect_current() const;
  /// Stores seeded bytes in a part of the region, and in the record of its contents.
  void scribble(Region part);
  void scribble() { scribble({0, bytes_.size()}); }
  void unmap();

 private:
  cl_int enqueue_unmap();

  Device& device_;
  Target target_;
  std::span<std::uint8_t> bytes_;
};

}  // namespace clvet::opencl::buffers
