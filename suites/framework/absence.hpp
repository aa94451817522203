// Cases that check what a device does without some feature, and so cannot run where it is there.
#pragma once

#include <string>
#include <string_view>

#include "suites/framework/outcome.hpp"

namespace clvet {

/// A skip that says that the device has more than the case can use, where others say less.
struct NeedsAbsence : Skip {
  using Skip::Skip;
};

/// Skips the case with "needs LESSER_DEVICE" unless the feature, or the newer version, is absent.
inline void require_absence(bool absent, std::string_view lesser_device) {
  if (!absent) throw NeedsAbsence("needs " + std::string(lesser_device));
}

}  // namespace clvet
