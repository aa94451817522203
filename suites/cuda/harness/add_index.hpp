// A kernel in PTX, which needs the driver and nothing of the toolkit.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "suites/cuda/calls/device.hpp"

namespace clvet::cuda {

class AddIndex {
 public:
  using Words = std::vector<std::uint32_t>;
  static constexpr std::size_t words = 1024;
  static constexpr std::size_t bytes = words * sizeof(std::uint32_t);

  /// Has the driver compile it.
  explicit AddIndex(const Device& device);

  static std::string_view ptx();
  /// What the kernel makes of these.
  static Words applied_to(Words values);

  /// Runs it on `bytes` at that address, and waits.
  void run(CUdeviceptr address) const;
  /// Fails unless it works on seeded words in device memory.
  void check(Random& random) const;

 private:
  const Device& device_;
  Module module_;
};

}  // namespace clvet::cuda
