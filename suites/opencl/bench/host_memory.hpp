// The host's side of a transfer: memory to move, and data that differs for every sample.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include "suites/framework/sampling.hpp"
#include "suites/opencl/calls/device.hpp"

namespace clvet::opencl::bench {

/// A mapped range of a buffer, unmapped at the end of its scope unless that was done.
class Mapping {
 public:
  /// Blocks until the first `size` bytes are mapped.
  Mapping(const Queue& queue, cl_mem buffer, cl_map_flags flags, std::size_t size,
          Parameter<cl_event*> done = nullptr);
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping();

  std::span<std::uint8_t> bytes() const { return bytes_; }
  void unmap(Parameter<cl_event*> done);

 private:
  const Queue& queue_;
  cl_mem buffer_;
  std::span<std::uint8_t> bytes_;
};

enum class Paging { pageable, pinned };

/// Pinned memory is a mapped CL_MEM_ALLOC_HOST_PTR buffer, which a bus can reach directly.
class HostMemory {
 public:
  HostMemory(Device& device, const Queue& queue, Paging paging, std::size_t size);

  std::span<std::uint8_t> bytes() const { return bytes_; }

 private:
  Bytes pageable_;
  Buffer pinned_;
  std::optional<Mapping> mapping_;
  std::span<std::uint8_t> bytes_;
};

/// Random bytes, seen through a window that moves for each sample. So what an earlier transfer
/// left behind never passes for the result of a later one.
class Payload {
 public:
  /// Windows are up to `size` bytes long.
  Payload(Device& device, const Queue& queue, Paging paging, std::size_t size);

  /// Gives the next window's offset.
  std::size_t advance();
  std::span<const std::uint8_t> window(std::size_t offset, std::size_t size) const {
    return memory_.bytes().subspan(offset, size);
  }
  /// A buffer that holds every window at its offset.
  Buffer upload(Device& device) const { return device.upload(memory_.bytes()); }

 private:
  HostMemory memory_;
  std::size_t turn_ = 0;
};

inline constexpr std::size_t least_transfer_bytes = 4096;

/// The size of the largest transfer on a device that is not slow.
std::size_t transfer_bytes(const Device& device);
/// The size of the largest transfer that `run` makes in time.
std::size_t largest_transfer(const Device& device, const std::function<Timing(std::size_t)>& run);

/// The figure at the largest size, with its curve.
Measurement measure_transfer_curve(
    const Device& device, std::size_t largest,
    const std::function<Measurement(std::size_t, const Effort&)>& at);

}  // namespace clvet::opencl::bench
