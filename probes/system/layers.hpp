// The layers that a loader puts between programs and drivers, told from their files: loading one
// could end the probe.
#pragma once

#include <string>
#include <vector>

#include "probes/system/environment.hpp"
#include "probes/system/loader_rules.hpp"

namespace clvet {

/// The paths of those that the loader can use, in the order in which it loads them: the layer
/// folder's, and then OPENCL_LAYERS's. A program's call passes through the last one first.
std::vector<std::string> active_layers(const LoaderRules& rules, const Environment& environment);

}  // namespace clvet
