// What a driver writes to the process's standard output, by whatever means.
#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "suites/framework/outcome.hpp"

namespace clvet::opencl {

/// What the latest launch printed had to hold one of these texts.
struct WrongPrint : Failure {
  WrongPrint(const std::string& message, std::vector<std::string> allowed)
      : Failure(message), right(std::move(allowed)) {}

  std::vector<std::string> right;
};

/// Runs the action with descriptor 1 redirected, and gives the first 4 MiB that arrived there.
/// The descriptor is restored even if the action throws.
std::string captured_stdout(const std::function<void()>& action);

}  // namespace clvet::opencl
