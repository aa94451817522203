// Whether the toolkit's libraries and cuDNN fit the driver and its GPUs.
#pragma once

#include <vector>

#include "probes/doctor/cuda.hpp"

namespace clvet {

/// `platform` is that of a driver with devices.
std::vector<Finding> judge_toolkit(const Platform& platform, const CudaFacts& facts);

}  // namespace clvet
