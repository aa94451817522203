// NVIDIA's driver cuts small objects from large blocks, and gives a block back to the system as
// soon as it is empty. So every small case would allocate and free one, and for both wait until no
// other probe makes a context. A few objects that last keep the blocks.
#pragma once

#include <cstddef>
#include <span>

#include "suites/opencl/calls/device.hpp"

namespace clvet::opencl {

class Ballast {
 public:
  explicit Ballast(Device& device) : device_(device) {}
  Ballast(const Ballast&) = delete;
  Ballast& operator=(const Ballast&) = delete;
  ~Ballast();

  /// The objects are made once the probe has shown that it lasts, and never on the record.
  void after_a_pass();

 private:
  void take_on();

  Device& device_;
  std::size_t passes_ = 0;
  Buffer resident_;
  Buffer image_;
  Buffer mapped_;
  std::span<std::uint8_t> mapping_;
};

}  // namespace clvet::opencl
