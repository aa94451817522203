// Where an ICD loader looks for drivers, told from its file. Neither family of loaders has a call
// that says so, and any call would load every driver.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace clvet {

struct LoaderRules {
  /// ocl-icd reads an .icd file's first line, binds lazily, follows OPENCL_VENDOR_PATH, and lets
  /// OCL_ICD_VENDORS name a file or a library. Other loaders descend from Khronos's.
  bool is_ocl_icd = true;
  std::set<std::string> variables{"OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH"};
  std::string vendors_folder = "/etc/OpenCL/vendors";

  bool reads(const std::string& variable) const { return variables.contains(variable); }
  /// Until October 2019 Khronos's loader put nothing between a folder and a file's name. The CUDA
  /// toolkit's still does not.
  bool needs_final_slash() const { return !is_ocl_icd && vendors_folder.ends_with('/'); }
};

/// From the strings that the library's file holds.
LoaderRules loader_rules_in(std::string_view library_bytes);
LoaderRules loader_rules_of(const std::string& library_path);

}  // namespace clvet
