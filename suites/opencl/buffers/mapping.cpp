#include "suites/opencl/buffers/mapping.hpp"

#include <algorithm>
#include <utility>

namespace clvet::opencl::buffers {

Mapping::Mapping(Device& device, const Target& target, cl_map_flags flags, cl_bool blocking)
    : device_(device), target_(target) {
  Api& api = device.api();
  Event done(api);
  void* start =
      api.clEnqueueMapBuffer(device.queue(), target.buffer, blocking, flags, target.offset,
                             target.contents.size(), 0, nullptr, done.receive());
  bytes_ = {static_cast<std::uint8_t*>(start), target.contents.size()};
  if (blocking == CL_FALSE) api.clWaitForEvents(1, in(done.get()));
}

Mapping::~Mapping() {
  if (!bytes_.empty()) static_cast<void>(enqueue_unmap());
}

void Mapping::expect_current() const {
  expect_same_bytes("the mapped region", bytes_, target_.contents);
}

void Mapping::scribble(Region part) {
  const auto recorded = target_.contents.subspan(part.offset, part.size);
  device_.random().fill(recorded);
  std::copy(recorded.begin(), recorded.end(), bytes_.subspan(part.offset).begin());
}

void Mapping::unmap() {
  const cl_int status = enqueue_unmap();
  if (status != CL_SUCCESS) throw CallFailure("clEnqueueUnmapMemObject", status);
}

cl_int Mapping::enqueue_unmap() {
  return device_.api().clEnqueueUnmapMemObject.status(
      device_.queue(), target_.buffer, shared(std::exchange(bytes_, {})), 0, nullptr, nullptr);
}

}  // namespace clvet::opencl::buffers
