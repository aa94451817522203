// A ledger in the GPU's memory.
#pragma once

#include <cstddef>

#include "suites/cuda/calls/device.hpp"
#include "suites/measure/ledger.hpp"

namespace clvet::cuda::bench {

class Ledger final : public methods::Ledger {
 public:
  Ledger(Device& device, std::size_t entries)
      : methods::Ledger(device.random(), entries),
        stream_(device.stream()),
        memory_(device.upload(opening())) {}

  /// Lets it be a kernel's argument.
  CUdeviceptr get() const { return memory_; }

 private:
  methods::Words read(std::size_t count) const override {
    return stream_.read<std::uint32_t>(memory_, count);
  }

  const Stream& stream_;
  DeviceMemory memory_;
};

}  // namespace clvet::cuda::bench
