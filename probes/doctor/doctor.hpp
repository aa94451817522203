// The doctor: follows the path that a program takes, from the loader to the first kernel.
#pragma once

#include <vector>

#include "probes/doctor/lab.hpp"
#include "probes/runner/selection.hpp"

namespace clvet {

/// The findings in the order of that path, each fix tried where it can be. Throws Interrupted.
std::vector<Finding> diagnose(const Setup& setup, const DeviceSelection& selection, const Lab& lab);

}  // namespace clvet
