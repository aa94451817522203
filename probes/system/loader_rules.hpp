// Where an ICD loader looks for drivers, told from its file. Neither family of loaders has a call
// that says so, and any call would load every driver.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace clvet {

/// With this, ocl-icd takes a platform without asking whether it offers cl_khr_icd.
inline constexpr const char* assuming_variable = "OCL_ICD_ASSUME_ICD_EXTENSION";

struct LoaderRules {
  /// ocl-icd reads an .icd file's first line, binds lazily, follows OPENCL_VENDOR_PATH, and lets
  /// OCL_ICD_VENDORS name a file or a library. Other loaders descend from Khronos's.
  bool is_ocl_icd = true;
  std::set<std::string> variables{"OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH"};
  std::string vendors_folder = "/etc/OpenCL/vendors";
  std::string layers_folder = "/etc/OpenCL/layers";
  /// Whether it has version 2 of cl_khr_icd.
  bool manages_dispatch = false;
  /// Its own path, if it is a driver and no loader. Then it reads no variable and no folder.
  std::string driver;

  bool reads(const std::string& variable) const { return variables.contains(variable); }
  /// Until October 2019 Khronos's loader put nothing between a folder and a file's name. The CUDA
  /// toolkit's still does not.
  bool needs_final_slash() const { return !is_ocl_icd && vendors_folder.ends_with('/'); }
};

/// From the strings that the library's file holds.
LoaderRules loader_rules_in(std::string_view library_bytes);
LoaderRules loader_rules_of(const std::string& library_path);

}  // namespace clvet
