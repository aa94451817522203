// What a device tells only through a context: its image formats, and what it prefers for a kernel.
#pragma once

#include "probes/opencl/containment.hpp"
#include "probes/report/report.hpp"
#include "suites/opencl/calls/functions.hpp"

namespace clvet::opencl {

/// A device's handles, and its place in the listing.
struct FoundDevice {
  cl_platform_id platform;
  cl_device_id id;
  Containment containment;
  ListedDevice* listed;
};

/// The device's properties, which say what applies, must have been listed.
void add_context_queries(Api& api, const FoundDevice& found);

}  // namespace clvet::opencl
