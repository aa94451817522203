#include "suites/opencl/buffers/rectangle.hpp"

#include <algorithm>

namespace clvet::opencl::buffers {

std::size_t Rectangle::offset_of(const Layout& side, std::size_t row, std::size_t slice) const {
  const std::size_t row_pitch = side.row_pitch != 0 ? side.row_pitch : region[0];
  const std::size_t slice_pitch = side.slice_pitch != 0 ? side.slice_pitch : region[1] * row_pitch;
  return side.origin[0] + (side.origin[1] + row) * row_pitch +
         (side.origin[2] + slice) * slice_pitch;
}

std::size_t Rectangle::end_of(const Layout& side) const {
  return offset_of(side, region[1] - 1, region[2] - 1) + region[0];
}

void Rectangle::apply(std::span<const std::uint8_t> source,
                      std::span<std::uint8_t> destination) const {
  for (std::size_t slice = 0; slice < region[2]; ++slice) {
    for (std::size_t row = 0; row < region[1]; ++row) {
      std::copy_n(&source[offset_of(from, row, slice)], region[0],
                  &destination[offset_of(to, row, slice)]);
    }
  }
}

std::string Rectangle::describe() const {
  const auto place = [](const Layout& side) {
    return fmt::format("({}, {}, {}) with pitches {} and {}", side.origin[0], side.origin[1],
                       side.origin[2], side.row_pitch, side.slice_pitch);
  };
  return fmt::format("{}x{}x{} bytes from {} to {}", region[0], region[1], region[2], place(from),
                     place(to));
}

void Rectangle::enqueue_read(Device& device, cl_mem source, std::span<std::uint8_t> destination,
                             cl_bool blocking) const {
  device.api().clEnqueueReadBufferRect(
      device.queue(), source, blocking, in(from.origin), in(to.origin), in(region), from.row_pitch,
      from.slice_pitch, to.row_pitch, to.slice_pitch, out(destination), 0, nullptr, nullptr);
}

void Rectangle::enqueue_write(Device& device, std::span<const std::uint8_t> source,
                              cl_mem destination, cl_bool blocking) const {
  device.api().clEnqueueWriteBufferRect(device.queue(), destination, blocking, in(to.origin),
                                        in(from.origin), in(region), to.row_pitch, to.slice_pitch,
                                        from.row_pitch, from.slice_pitch, in(source), 0, nullptr,
                                        nullptr);
}

void Rectangle::enqueue_copy(Device& device, cl_mem source, cl_mem destination) const {
  device.api().clEnqueueCopyBufferRect(device.queue(), source, destination, in(from.origin),
                                       in(to.origin), in(region), from.row_pitch, from.slice_pitch,
                                       to.row_pitch, to.slice_pitch, 0, nullptr, nullptr);
}

}  // namespace clvet::opencl::buffers
