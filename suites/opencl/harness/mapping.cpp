#include "suites/opencl/harness/mapping.hpp"

#include <utility>

namespace clvet::opencl {

Mapping::Mapping(const Queue& queue, cl_mem buffer, cl_map_flags flags, std::size_t size,
                 Parameter<cl_event*> done)
    : queue_(queue),
      buffer_(buffer),
      bytes_(static_cast<std::uint8_t*>(queue.api().clEnqueueMapBuffer(
                 queue, buffer, CL_TRUE, flags, 0, size, 0, nullptr, done)),
             size) {}

Mapping::~Mapping() {
  if (bytes_.empty()) return;
  const FinishOnExit finish(queue_);
  static_cast<void>(queue_.api().clEnqueueUnmapMemObject.status(queue_, buffer_, shared(bytes_), 0,
                                                                nullptr, nullptr));
}

void Mapping::unmap(Parameter<cl_event*> done) {
  queue_.api().clEnqueueUnmapMemObject(queue_, buffer_, shared(std::exchange(bytes_, {})), 0,
                                       nullptr, done);
}

}  // namespace clvet::opencl
