// Step 5: whether each device builds and runs a kernel, and why not.
#pragma once

#include <optional>

#include "probes/doctor/conflicts.hpp"

namespace clvet {

/// The finding for a trial that failed, before any cause is known.
Finding kernel_symptom(const DeviceOfIcd& listed, const KernelTrial& trial);

/// First as programs run it, beside the company's other drivers; alone only if that fails.
std::optional<Diagnosis> examine_first_kernel(const DeviceOfIcd& listed, const Company& company,
                                              const Surroundings& around, const Lab& lab);

}  // namespace clvet
