// A rectangular transfer: its geometry, what it must do, and the commands that do it.
#pragma once

#include <string>

#include "suites/opencl/buffers/mirrored_buffer.hpp"

namespace clvet::opencl::buffers {

using Triple = std::array<std::size_t, 3>;

/// One side of a transfer. A pitch of zero asks for the default.
struct Layout {
  Triple origin;
  std::size_t row_pitch;
  std::size_t slice_pitch;
};

struct Rectangle {
  Triple region;
  Layout from;
  Layout to;

  /// Where a row of the region starts on one side.
  std::size_t offset_of(const Layout& side, std::size_t row, std::size_t slice) const;
  /// One past the region's last byte on that side.
  std::size_t end_of(const Layout& side) const;
  /// Does the transfer in the host's memory.
  void apply(std::span<const std::uint8_t> source, std::span<std::uint8_t> destination) const;
  std::string describe() const;

  void enqueue_read(Device& device, cl_mem source, std::span<std::uint8_t> destination,
                    cl_bool blocking) const;
  void enqueue_write(Device& device, std::span<const std::uint8_t> source, cl_mem destination,
                     cl_bool blocking) const;
  void enqueue_copy(Device& device, cl_mem source, cl_mem destination) const;
};

}  // namespace clvet::opencl::buffers
