// The CUDA driver, the toolkit's libraries and the GPUs, as one platform. docs/cuda.md names the
// properties.
#pragma once

#include "probes/protocol/runner_link.hpp"
#include "suites/cuda/calls/driver.hpp"

namespace clvet::cuda {

/// Replies with the devices first, and again when the toolkit's libraries are known too.
void list_devices(const RunnerLink& link, const Driver& driver, const ListDevices& request);

}  // namespace clvet::cuda
