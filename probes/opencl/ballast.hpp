// NVIDIA's driver cuts small objects from large blocks, and gives a block back to the system as
// soon as it is empty. So every small case would allocate and free one, and for both wait until no
// other probe makes a context. A few objects that last keep the blocks.
#pragma once

#include <optional>

#include "suites/opencl/calls/device.hpp"
#include "suites/opencl/harness/mapping.hpp"

namespace clvet::opencl {

class Ballast {
 public:
  /// Not while calls are recorded, since a record must hold all that a reproducer needs.
  static bool helps(const Device& device);

  explicit Ballast(Device& device);

 private:
  Buffer resident_;
  Buffer image_;
  Buffer mapped_;
  std::optional<Mapping> mapping_;
};

}  // namespace clvet::opencl
