// Which everyday features a device fails, when a plain kernel works on it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "probes/doctor/lab.hpp"
#include "probes/system/libclc.hpp"

namespace clvet {

struct FeatureFacts {
  std::vector<FeatureTrial> features;
  /// What the driver printed.
  std::string output;
  std::optional<LibclcGap> libclc_gap;
};

/// `trial` is the failure of the whole kernel, alone, with KernelContent::narrow.
FeatureFacts find_feature_facts(const DeviceOfIcd& listed, const KernelTrial& trial,
                                const Lab& lab);

/// Nothing unless some feature is to blame.
std::optional<Finding> judge_features(const DeviceOfIcd& listed, const FeatureFacts& facts);

}  // namespace clvet
