// Probes work in a folder of their own, where a relative path would name something else than it
// does for the user's programs.
#pragma once

#include <string>

namespace clvet {

/// What `dlopen` would be given elsewhere to load the same file. A bare name is not a path.
std::string anchored_library(const std::string& library);

/// The variable's value, with each path that is relative to the current folder made absolute.
std::string anchored(const std::string& variable, const std::string& value);

}  // namespace clvet
