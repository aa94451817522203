#include "probes/opencl/ballast.hpp"

#include <array>

namespace clvet::opencl {

bool Ballast::helps(const Device& device) {
  return device.api().watch.record == nullptr && device.is_nvidia();
}

Ballast::Ballast(Device& device) {
  Api& api = device.api();
  const Queue& queue = device.queue();
  // An object gets its memory at its first command.
  const Bytes zeros(64);
  const cl_image_format format{CL_RGBA, CL_UNORM_INT8};
  const std::array<std::size_t, 3> origin{};
  const std::array<std::size_t, 3> region{4, 4, 1};
  resident_ = device.upload(zeros);
  image_ = Buffer(
      api, api.clCreateImage2D(device.context(), 0, in(format), region[0], region[1], 0, nullptr));
  api.clEnqueueWriteImage(queue, image_, CL_TRUE, in(origin), in(region), 0, 0, in(zeros), 0,
                          nullptr, nullptr);
  mapped_ = device.upload(zeros);
  mapping_.emplace(queue, mapped_, CL_MAP_READ, zeros.size());
}

}  // namespace clvet::opencl
