// The host's side of a transfer: memory to move, and data that differs for every sample.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "suites/opencl/bench/stopwatch.hpp"
#include "suites/opencl/harness/mapping.hpp"

namespace clvet::opencl::bench {

enum class Paging { pageable, pinned };

/// Pinned memory is a mapped CL_MEM_ALLOC_HOST_PTR buffer, which a bus can reach directly.
class HostMemory {
 public:
  HostMemory(Device& device, const Queue& queue, Paging paging, std::size_t size);

  std::span<std::uint8_t> bytes() const { return bytes_; }

 private:
  std::unique_ptr<std::uint8_t[]> pageable_;
  Buffer pinned_;
  std::optional<Mapping> mapping_;
  std::span<std::uint8_t> bytes_;
};

/// Random bytes, seen through a window that moves for each sample. So what an earlier transfer
/// left behind never passes for the result of a later one.
class Payload {
 public:
  /// What it holds beyond its longest window.
  static constexpr std::size_t margin = std::size_t{61} * 4096;

  /// Windows are up to `size` bytes long.
  Payload(Device& device, const Queue& queue, Paging paging, std::size_t size);

  /// Gives the next window's offset, which is never 0.
  std::size_t advance();
  /// Every window at its offset.
  std::span<std::uint8_t> whole();
  /// Lends the memory out, until the next `whole()`.
  std::span<std::uint8_t> borrow();
  /// Fails unless `got` is the window at this offset.
  void expect_window(std::string_view what, std::span<const std::uint8_t> got,
                     std::size_t offset) const;

 private:
  void write_window(std::span<std::uint8_t> bytes, std::size_t offset) const;

  HostMemory memory_;
  Bytes two_periods_;
  bool is_whole_ = false;
  std::size_t turn_ = 0;
};

/// The memory that the benchmarks of transfers share. Touching and pinning it takes longer than
/// they do, so each part is made at its first use.
class Depot {
 public:
  static constexpr std::size_t least_bytes = 4096;

  explicit Depot(Device& device) : device_(device), stopwatch_(device) {}

  Stopwatch& stopwatch() { return stopwatch_; }
  const Queue& queue() const { return stopwatch_.queue(); }
  /// The size of the largest transfer on a device that is not slow.
  std::size_t most_bytes(Paging paging) const;
  /// For transfers that prepare or verify one.
  Paging quickest_paging() const;

  Payload& payload(Paging paging);
  /// On the device, with room for any whole payload.
  const Buffer& buffer();
  /// Fails unless a buffer starts with `size` bytes of that payload's window.
  void expect_in(std::string_view what, cl_mem buffer, Paging paging, std::size_t offset,
                 std::size_t size);

  /// The size of the largest transfer that `run` makes in time.
  std::size_t largest_transfer(Paging paging, const std::function<Timing(std::size_t)>& run);
  /// The figure at the largest size, with its curve.
  Measurement measure_curve(Paging paging, std::size_t largest,
                            const std::function<Measurement(std::size_t, const Effort&)>& at) const;

 private:
  Device& device_;
  Stopwatch stopwatch_;
  std::map<Paging, Payload> payloads_;
  std::optional<HostMemory> read_back_;
  Buffer buffer_;
  std::size_t fitted_bytes_ = 0;
};

}  // namespace clvet::opencl::bench
