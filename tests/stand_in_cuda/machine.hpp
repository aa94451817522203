// What passes between the stand-in driver and a kernel that was compiled for the host. It includes
// nothing, so that kernels compile quickly.
#pragma once

namespace stand_in {

struct Triple {
  unsigned x, y, z;
};

/// The thread that is running, and what it can ask for.
struct Machine {
  Triple thread, block, block_size, grid_size;
  void (*barrier)();
  /// Waits for the warp, and gives the value of each of its lanes.
  void (*exchange)(unsigned long long value, unsigned long long* lanes);
  void (*sample)(unsigned long long texture, const float* at, void* four_words);
  void* (*surface_address)(unsigned long long surface, int byte, int y);
};

/// A module has one for each kernel, as the symbol `kernel_NAME`.
struct HostKernel {
  const unsigned* parameter_sizes;  ///< Ends in 0.
  void (*run)(Machine* machine, void** arguments);
};

}  // namespace stand_in
