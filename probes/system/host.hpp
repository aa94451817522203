// Facts about this machine and this build.
#pragma once

#include <string>
#include <string_view>

#include "probes/report/report.hpp"

namespace clvet {

/// Debian's name for a multiarch triplet's architecture: `amd64` for `x86_64-linux-gnu`.
std::string architecture_of(std::string_view triplet);

/// Everything but the loader, which only a probe can find.
Host describe_host();

/// A path below the prefix that this program runs from, wherever that has been moved to.
std::string installed_path(const std::string& relative);

}  // namespace clvet
