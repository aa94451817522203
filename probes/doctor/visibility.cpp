#include "probes/doctor/visibility.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "probes/text/wording.hpp"

namespace clvet {
namespace {

constexpr Code code = Code::device_easily_missed;

bool is_gpu(const ListedDevice& device) { return has_type(device, "gpu"); }

bool is_alike(const Platform& left, const Platform& right) {
  return left.name == right.name && std::ranges::equal(left.devices, right.devices, {},
                                                       &ListedDevice::name, &ListedDevice::name);
}

Diagnosis of_rare_type(const ListedDevice& device, bool there_is_a_gpu) {
  const bool custom = has_type(device, "custom");
  return {{code_name(code), there_is_a_gpu ? Severity::note : Severity::warning, device.id,
           fmt::format("{} is {}, so programs that ask for a GPU or a CPU miss it",
                       title_of(device), custom ? "a custom device" : "an accelerator"),
           fmt::format("a program must ask for {}",
                       custom ? "CL_DEVICE_TYPE_CUSTOM"
                              : "CL_DEVICE_TYPE_ACCELERATOR or CL_DEVICE_TYPE_ALL"),
           fmt::format("clvet check --type {}  # and likewise in each program's own options",
                       custom ? "custom" : "accelerator")}};
}

/// A new order of the platforms, which hides none of them; nothing if this loader allows none.
EnvironmentChanges putting_first(const Icd& icd, const Setup& setup) {
  if (setup.loader.rules.is_ocl_icd) {
    if (setup.environment.value("OCL_ICD_PLATFORM_SORT") != "none") return {};
    return {{"OCL_ICD_PLATFORM_SORT", std::nullopt}};
  }
  if (!setup.loader.rules.reads("OCL_ICD_FILENAMES")) return {};
  std::vector<std::string> libraries = setup.environment.entries("OCL_ICD_FILENAMES");
  std::erase(libraries, icd.library);
  libraries.insert(libraries.begin(), icd.library);
  return {{"OCL_ICD_FILENAMES", join(libraries, ":")}};
}

Diagnosis behind(const Platform& first, const DeviceOfIcd& listed, const Setup& setup) {
  const bool is_better = first.devices.empty() ||
                         (is_gpu(*listed.device) && std::ranges::none_of(first.devices, is_gpu));
  const Finding finding{
      code_name(code), is_better ? Severity::warning : Severity::note, listed.device->id,
      fmt::format("{} is not on the first platform, so programs that take that one miss it",
                  title_of(*listed.device)),
      fmt::format("the first is {}, with {}\n`clvet exec --icd {} -- PROGRAM` gives one program "
                  "this driver alone",
                  first.name, counted(first.devices.size(), "device"), shell_word(listed.icd->id))};
  const EnvironmentChanges changes = putting_first(*listed.icd, setup);
  if (!is_better || changes.empty()) return {finding};
  Diagnosis diagnosis = fixed_by(finding, changes);
  diagnosis.proof->first_platform = listed.platform->name;
  return diagnosis;
}

}  // namespace

std::vector<Diagnosis> judge_visibility(const Setup& setup, const std::vector<DeviceOfIcd>& devices,
                                        const std::vector<Platform>& platforms) {
  const bool there_is_a_gpu = std::ranges::any_of(
      setup.devices(), [](const DeviceOfIcd& listed) { return is_gpu(*listed.device); });
  std::vector<Diagnosis> found;
  std::set<const Icd*> told;
  for (const DeviceOfIcd& listed : devices) {
    const ListedDevice& device = *listed.device;
    const bool is_behind = setup.whole && !platforms.empty() &&
                           std::ranges::none_of(listed.icd->platforms, [&](const Platform& own) {
                             return is_alike(own, platforms.front());
                           });
    if (!device.types.empty() && !is_gpu(device) && !has_type(device, "cpu")) {
      found.push_back(of_rare_type(device, there_is_a_gpu));
    } else if (is_behind && told.insert(listed.icd).second) {
      found.push_back(behind(platforms.front(), listed, setup));
    }
  }
  return found;
}

}  // namespace clvet
