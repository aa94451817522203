// Where an ICD loader looks for drivers, told from its file. Neither family of loaders has a call
// that says so, and any call would load every driver.
#pragma once

#include <string>
#include <string_view>

namespace clvet {

struct LoaderRules {
  /// ocl-icd reads an .icd file's first line, binds lazily, follows OPENCL_VENDOR_PATH, and lets
  /// OCL_ICD_VENDORS name a file or a library. Other loaders descend from Khronos's.
  bool is_ocl_icd = true;
  bool reads_vendors_variable = true;     ///< OCL_ICD_VENDORS
  bool reads_filenames_variable = false;  ///< OCL_ICD_FILENAMES
  std::string vendors_folder = "/etc/OpenCL/vendors";
};

/// From the strings that the library's file holds.
LoaderRules loader_rules_in(std::string_view library_bytes);

}  // namespace clvet
