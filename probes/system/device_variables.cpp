#include "probes/system/device_variables.hpp"

#include <array>
#include <string_view>

#include "probes/system/cuda_files.hpp"
#include "probes/system/known_drivers.hpp"

namespace clvet {
namespace {

constexpr std::string_view loader = "loader";

struct DeviceVariable {
  const char* name;
  /// The id of a well-known driver, or `loader`.
  std::string_view reader;
};

constexpr std::array<DeviceVariable, 14> known_variables{{
    {"OCL_ICD_VENDORS", loader},
    {"OPENCL_VENDOR_PATH", loader},
    {"OCL_ICD_FILENAMES", loader},
    {"POCL_DEVICES", "pocl"},
    {"RUSTICL_ENABLE", "rusticl"},
    {"RUSTICL_FEATURES", "rusticl"},
    {"RUSTICL_DEVICE_TYPE", "rusticl"},
    {"LP_CL", "mesa"},
    {"CUDA_VISIBLE_DEVICES", "nvidia"},
    {"CUDA_DEVICE_ORDER", "nvidia"},
    {"ROCR_VISIBLE_DEVICES", "rocm"},
    {"GPU_DEVICE_ORDINAL", "rocm"},
    {"HSA_OVERRIDE_GFX_VERSION", "rocm"},
    {"ZE_AFFINITY_MASK", "intel"},
}};

}  // namespace

std::map<std::string, std::string> device_variables(const Environment& environment) {
  std::map<std::string, std::string> set;
  for (const DeviceVariable& variable : known_variables) {
    if (environment.has(variable.name)) set[variable.name] = environment.value(variable.name);
  }
  return set;
}

std::map<std::string, std::string> device_variables(const Environment& environment,
                                                    const Icd& icd) {
  // A library of another name may be any of the well-known drivers.
  const std::string driver = is_cuda(icd) ? "nvidia" : known_driver_id(icd.library);
  std::map<std::string, std::string> set = device_variables(environment);
  for (const auto& [name, reader] : known_variables) {
    const bool is_read =
        reader == loader ? !is_cuda(icd) && icd.option.empty() : driver.empty() || driver == reader;
    if (!is_read) set.erase(name);
  }
  // The loader, the driver, or any library that the driver opens may come from there.
  if (!environment.value("LD_LIBRARY_PATH").empty()) {
    set["LD_LIBRARY_PATH"] = environment.value("LD_LIBRARY_PATH");
  }
  return set;
}

}  // namespace clvet
