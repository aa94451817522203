// Step 6: why a GPU that the machine has is no OpenCL device.
#pragma once

#include <string>
#include <vector>

#include "probes/doctor/apt.hpp"
#include "probes/doctor/setup.hpp"
#include "probes/system/hardware.hpp"

namespace clvet {

/// `gpu-without-icd`, `device-node-missing`, `device-node-denied` and `kernel-module-mismatch`.
/// `cured` is what ICDs offer once another finding's fix is applied.
std::vector<Diagnosis> judge_hardware(const Setup& setup, const Hardware& hardware,
                                      const std::vector<Icd>& cured, const AskApt& ask = ask_apt);

/// The first node that CUDA needs and cannot open, if the machine has an NVIDIA GPU.
std::optional<Diagnosis> judge_nvidia_nodes(const Hardware& hardware);

}  // namespace clvet
