#include "probes/opencl/ballast.hpp"

#include <array>

namespace clvet::opencl {

bool Ballast::helps(const Device& device) {
  return device.api().watch.record == nullptr &&
         device.has_extension("cl_nv_device_attribute_query");
}

Ballast::Ballast(Device& device) : device_(device) {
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
  mapping_ = {static_cast<std::uint8_t*>(api.clEnqueueMapBuffer(
                  queue, mapped_, CL_TRUE, CL_MAP_READ, 0, zeros.size(), 0, nullptr, nullptr)),
              zeros.size()};
}

Ballast::~Ballast() {
  try {
    const Queue& queue = device_.queue();
    queue.api().clEnqueueUnmapMemObject(queue, mapped_, shared(mapping_), 0, nullptr, nullptr);
    queue.finish();
  } catch (const Failure&) {
    // The probe is ending.
  }
}

}  // namespace clvet::opencl
