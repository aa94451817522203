#include "suites/opencl/bench/host_memory.hpp"

#include <algorithm>
#include <utility>

#include "suites/opencl/bench/benchmark.hpp"

namespace clvet::opencl::bench {
namespace {

constexpr std::size_t page = 4096;
constexpr std::size_t windows = 61;

}  // namespace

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

HostMemory::HostMemory(Device& device, const Queue& queue, Paging paging, std::size_t size) {
  if (paging == Paging::pinned) {
    pinned_ = device.make_buffer(CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, size);
    bytes_ = mapping_.emplace(queue, pinned_, CL_MAP_READ | CL_MAP_WRITE, size).bytes();
  } else {
    pageable_.resize(size + page);
    const std::size_t skew = reinterpret_cast<std::uintptr_t>(pageable_.data()) % page;
    bytes_ = std::span(pageable_).subspan(page - skew, size);
  }
}

Payload::Payload(Device& device, const Queue& queue, Paging paging, std::size_t size)
    : memory_(device, queue, paging, size + windows * page) {
  device.random().fill(memory_.bytes());
}

std::size_t Payload::advance() { return ++turn_ % windows * page; }

std::size_t transfer_bytes(const Device& device) {
  const std::uint64_t cache = device.query<cl_ulong>(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
  const std::uint64_t wanted = device.level() == Level::full
                                   ? 256 * mebibyte
                                   : 2 * std::clamp(cache, 32 * mebibyte, 128 * mebibyte);
  // Half of what the device affords, since a payload is a little longer than its windows.
  return static_cast<std::size_t>(affordable_bytes(device, 2 * wanted) / 2);
}

std::size_t largest_transfer(const Device& device, const std::function<Timing(std::size_t)>& run) {
  return static_cast<std::size_t>(fitting_size({.run = run,
                                                .least = least_transfer_bytes,
                                                .most = transfer_bytes(device),
                                                .seconds = long_run_seconds(device)}));
}

Measurement measure_transfer_curve(
    const Device& device, std::size_t largest,
    const std::function<Measurement(std::size_t, const Effort&)>& at) {
  Measurement rate =
      measure_curve(sweep_sizes(least_transfer_bytes, largest, device.level()), at, device.level());
  note_footprint(rate, largest, transfer_bytes(device));
  return rate;
}

}  // namespace clvet::opencl::bench
