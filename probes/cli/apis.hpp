// CUDA beside OpenCL in one run.
#pragma once

#include <optional>

#include "probes/cli/invocation.hpp"

namespace clvet {

/// The CUDA driver, if the run wants it and it is installed. If it is not, the report's host says
/// why.
std::optional<Icd> find_cuda_driver(Invocation& invocation);

/// Notes which devices of the two APIs are one GPU, by UUID or PCI address.
void link_same_hardware(std::vector<Icd>& icds);

}  // namespace clvet
