// The doctor: follows the path that a program takes, from the loader to the first kernel.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "probes/doctor/lab.hpp"
#include "probes/runner/selection.hpp"

namespace clvet {

struct Conclusions {
  /// In the order of that path, each fix tried where it can be.
  std::vector<Finding> findings;
  /// As Setup::enabling.
  std::map<std::string, EnvironmentChanges> enabling;
};

/// Throws Interrupted.
Conclusions diagnose(const Setup& setup, const DeviceSelection& selection, const Lab& lab);

}  // namespace clvet
