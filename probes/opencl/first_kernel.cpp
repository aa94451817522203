#include "probes/opencl/first_kernel.hpp"

#include <algorithm>
#include <chrono>

#include "suites/opencl/harness/everyday_kernel.hpp"

namespace clvet::opencl {
namespace {

using everyday::Culprit;
using everyday::EverydayKernel;
using everyday::Feature;
using everyday::Features;
using everyday::WrongResult;

class FirstKernel {
 public:
  explicit FirstKernel(Device& device) : device_(device) {}

  /// `built` is set between the build and the launch. Throws Failure.
  std::vector<WrongResult> run(const Features& features, bool& built) const {
    const EverydayKernel kernel = build(features);
    built = true;
    device_.api().watch.note.set_subject(RunFirstKernel::launching);
    std::vector<WrongResult> wrong = kernel.run(device_);
    // pocl removes a program's files when the last command that uses it is done.
    device_.settle();
    return wrong;
  }

  /// What comes of each feature. Nothing if even a plain kernel fails.
  std::vector<FeatureTrial> narrow(const Features& features, bool built) const {
    std::vector<FeatureTrial> trials;
    Features rest = features;
    const auto blame = [&](const Feature* feature, bool builds, const std::string& failure) {
      trials.push_back({std::string(feature->name), builds, failure});
      std::erase(rest, feature);
    };
    std::vector<WrongResult> wrong;
    const auto launch = [&](const Features& some) {
      bool ignored = false;
      device_.recover();
      std::ranges::move(run(some, ignored), std::back_inserter(wrong));
    };
    try {
      launch({});
    } catch (const Failure&) {
      return {};
    }
    if (!built) {
      for (const Culprit& it : culprits_among(rest, [this](const auto& some) { build(some); }))
        blame(it.feature, false, it.failure);
    }
    for (const Culprit& it : culprits_among(rest, launch)) blame(it.feature, true, it.failure);
    for (const WrongResult& it : wrong) blame(it.feature, true, it.error.what());
    for (const Feature* feature : rest) trials.push_back({std::string(feature->name), true});
    return trials;
  }

 private:
  EverydayKernel build(const Features& features) const {
    device_.api().watch.note.set_subject("");
    const auto now = std::chrono::system_clock::now().time_since_epoch().count();
    return {device_, features, static_cast<cl_uint>(now)};
  }

  Device& device_;
};

}  // namespace

FirstKernelRan run_first_kernel(Device& device, const KernelContent& content) {
  FirstKernelRan ran;
  Features features = everyday::features_of(device);
  for (const Feature* feature : features) {
    ran.offered[std::string(feature->group)].emplace_back(feature->name);
  }
  std::erase_if(features, [&content](const Feature* feature) {
    return content.features && std::ranges::count(*content.features, feature->name) == 0;
  });
  const FirstKernel kernel(device);
  try {
    const std::vector<WrongResult> wrong = kernel.run(features, ran.built);
    if (!wrong.empty()) ran.failure = wrong.front().error.what();
  } catch (const Failure& failure) {
    ran.failure = failure.what();
  }
  if (!ran.failure.empty() && content.narrow) ran.features = kernel.narrow(features, ran.built);
  return ran;
}

}  // namespace clvet::opencl
