// How a program gets a device node that it may not open, or that its container was not given.
#pragma once

#include <string>

#include "probes/doctor/setup.hpp"
#include "probes/system/hardware.hpp"

namespace clvet {

/// `device-node-denied`.
Diagnosis denied(const DeviceNode& node, Severity severity, const Hardware& hardware);

/// The option with which the host gives the container this node.
std::string giving_node(const DeviceNode& node, const Hardware& hardware);
/// The option with which it gives NVIDIA's nodes, and the libraries that fit its kernel module.
std::string giving_nvidias_libraries(const Hardware& hardware);

/// For a library that is not of the release of NVIDIA's kernel module.
std::string matching_nvidias_module(const Hardware& hardware);

}  // namespace clvet
