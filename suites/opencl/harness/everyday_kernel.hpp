// One kernel of any everyday features, and the search for those that a driver fails. The smoke
// level and the doctor's first kernel share it.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "suites/opencl/calls/device.hpp"
#include "suites/opencl/harness/everyday_features.hpp"

namespace clvet::opencl::everyday {

using Features = std::vector<const Feature*>;

/// Those that the device's version of OpenCL C has.
Features features_of(const Device& device);

struct WrongResult {
  const Feature* feature;
  WrongValue error;
};

class EverydayKernel {
 public:
  /// Builds it, or throws Failure. With no feature it only stores `salt` plus each global id, so a
  /// salt that is new defeats every cache that is keyed on the source.
  EverydayKernel(Device& device, Features features, std::uint32_t salt = 0);

  /// Launches it on data of the device's stream, and gives the features whose results are wrong.
  /// Throws Failure if a call fails, or if even the plain store does.
  std::vector<WrongResult> run(Device& device) const;

 private:
  Features features_;
  std::uint32_t salt_;
  Program program_;
};

struct Culprit {
  const Feature* feature;
  std::string failure;
};

/// The features for which `attempt` throws Failure even alone, found by halving.
std::vector<Culprit> culprits_among(const Features& features,
                                    const std::function<void(const Features&)>& attempt);

}  // namespace clvet::opencl::everyday
