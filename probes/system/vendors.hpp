// The ICDs that are registered, found and read as the loader finds and reads them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "probes/report/report.hpp"
#include "probes/system/loader_rules.hpp"

namespace clvet {

/// The values of the loaders' variables; empty when unset.
struct LoaderVariables {
  std::string vendors;      ///< OCL_ICD_VENDORS
  std::string vendor_path;  ///< OPENCL_VENDOR_PATH
  std::string filenames;    ///< OCL_ICD_FILENAMES

  static LoaderVariables of_this_process();
};

/// Whether a loader reads a file of this name.
bool is_icd_name(std::string_view name);

/// The folder, file or library that the ICDs come from.
std::string registration_source(const LoaderRules& rules, const LoaderVariables& variables);

/// Each has its id, file and library. One whose file names no library is already `unloadable`.
/// A driver in the loader's place is the only one, under the id `libOpenCL`.
std::vector<Icd> registered_icds(const LoaderRules& rules, const LoaderVariables& variables);

Icd icd_from_file(const std::string& path, const LoaderRules& rules);
Icd icd_from_library(const std::string& library);

/// Adds the ICD, as `id-2` and so on if its id is taken.
void add_with_unique_id(std::vector<Icd>& icds, Icd icd);

}  // namespace clvet
