// Words that kernels add their results to, so that a launch that is skipped or cut short leaves a
// gap that no later launch can cover.
#pragma once

#include <cstddef>
#include <functional>
#include <string_view>
#include <vector>

#include "suites/opencl/device.hpp"

namespace clvet::opencl::bench {

class Ledger {
 public:
  /// The size for kernels whose work-items share entries, with atomic_add.
  static constexpr std::size_t shared_entries = 16384;

  Ledger(Device& device, const Queue& queue, std::size_t entries);

  /// Lets it be a kernel's argument.
  cl_mem get() const { return buffer_; }

  /// Fails unless each of the first `count` entries grew by `wanted(index)` since the last check.
  void expect_each(std::string_view what, std::size_t count,
                   const std::function<cl_uint(std::size_t)>& wanted);
  /// Fails unless all entries together grew by `wanted` since the last check.
  void expect_total(std::string_view what, cl_uint wanted);

 private:
  std::vector<cl_uint> take_growth(std::size_t count);

  const Queue& queue_;
  std::vector<cl_uint> checked_;
  Buffer buffer_;
};

}  // namespace clvet::opencl::bench
