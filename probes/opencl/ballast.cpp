#include "probes/opencl/ballast.hpp"

#include <array>

namespace clvet::opencl {

Ballast::~Ballast() {
  if (mapping_.empty()) return;
  try {
    const Queue& queue = device_.queue();
    queue.api().clEnqueueUnmapMemObject(queue, mapped_, shared(mapping_), 0, nullptr, nullptr);
    queue.finish();
  } catch (const Failure&) {
    // The probe is ending.
  }
}

void Ballast::after_a_pass() {
  constexpr std::size_t enough_passes = 32;
  if (!device_.has_queue() || device_.api().watch.record != nullptr) return;
  if (++passes_ != enough_passes) return;
  try {
    if (device_.has_extension("cl_nv_device_attribute_query")) take_on();
  } catch (const Failure&) {
    // It only saves time. Cases of their own judge these calls.
  }
}

void Ballast::take_on() {
  Api& api = device_.api();
  const Queue& queue = device_.queue();
  // Memory is only allocated for a first command.
  const Bytes zeros(64);
  resident_ = device_.upload(zeros);
  mapped_ = device_.upload(zeros);
  mapping_ = {static_cast<std::uint8_t*>(api.clEnqueueMapBuffer(
                  queue, mapped_, CL_TRUE, CL_MAP_READ, 0, zeros.size(), 0, nullptr, nullptr)),
              zeros.size()};
  const cl_image_format format{CL_RGBA, CL_UNORM_INT8};
  const std::array<std::size_t, 3> origin{};
  const std::array<std::size_t, 3> region{4, 4, 1};
  image_ = Buffer(
      api, api.clCreateImage2D(device_.context(), 0, in(format), region[0], region[1], 0, nullptr));
  api.clEnqueueWriteImage(queue, image_, CL_TRUE, in(origin), in(region), 0, 0, in(zeros), 0,
                          nullptr, nullptr);
}

}  // namespace clvet::opencl
