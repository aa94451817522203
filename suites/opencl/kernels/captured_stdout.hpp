// What a driver writes to the process's standard output, by whatever means.
#pragma once

#include <functional>
#include <string>

namespace clvet::opencl {

/// Runs the action with descriptor 1 redirected, and gives the first 4 MiB that arrived there.
/// The descriptor is restored even if the action throws.
std::string captured_stdout(const std::function<void()>& action);

}  // namespace clvet::opencl
