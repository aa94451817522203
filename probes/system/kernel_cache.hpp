// The folder in which pocl links every kernel, and from which it loads it, cached or not.
#pragma once

#include <string>

#include "probes/system/environment.hpp"

namespace clvet {

struct KernelCache {
  std::string folder;
  /// The variable that puts it there; empty when none does.
  std::string variable;
  /// Why no file can be made there, as far as that shows without trying.
  std::string obstacle;
  bool noexec = false;
};

KernelCache find_kernel_cache(const Environment& environment);

}  // namespace clvet
