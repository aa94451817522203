#include "suites/opencl/calls/queue.hpp"

#include <algorithm>

namespace clvet::opencl {

void Queue::launch(cl_kernel kernel, const Range& range, Event* done) const {
  Parameter<cl_event*> event = nullptr;
  if (done != nullptr) event = (*done = Event(api())).receive();
  api().clEnqueueNDRangeKernel(*this, kernel, static_cast<cl_uint>(range.global.size()),
                               in(range.offset), in(range.global), in(range.local), 0, nullptr,
                               event);
}

void Queue::read_bytes(cl_mem buffer, std::span<std::uint8_t> bytes, std::size_t offset) const {
  std::fill(bytes.begin(), bytes.end(), std::uint8_t{0xa5});
  api().clEnqueueReadBuffer(*this, buffer, CL_TRUE, offset, bytes.size(), out(bytes), 0, nullptr,
                            nullptr);
}

}  // namespace clvet::opencl
