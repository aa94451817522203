#include "probes/system/vendors.hpp"

#include <algorithm>
#include <climits>
#include <filesystem>

#include "probes/system/files.hpp"
#include "probes/system/known_drivers.hpp"
#include "probes/text/wording.hpp"

namespace clvet {
namespace {

std::string vendors_folder(const LoaderRules& rules, const LoaderVariables& variables) {
  const bool moved = rules.reads("OPENCL_VENDOR_PATH") && !variables.vendor_path.empty();
  return moved ? variables.vendor_path : rules.vendors_folder;
}

std::vector<std::string> icd_files_in(const std::string& folder) {
  std::vector<std::string> files;
  for (const std::string& name : names_in(folder)) {
    if (is_icd_name(name)) files.push_back(path_in(folder, name));
  }
  std::sort(files.begin(), files.end());
  return files;
}

std::string library_named_in(std::string content, const LoaderRules& rules) {
  if (rules.is_ocl_icd) content = content.substr(0, content.find('\n'));
  if (content.ends_with('\n')) content.pop_back();
  return content.substr(0, content.find('\0'));
}

/// A probe would wait in dlopen for as long as it is allowed to.
Icd refusing_fifo(Icd icd) {
  std::error_code ignored;
  if (icd.library.find('/') != std::string::npos &&
      std::filesystem::is_fifo(icd.library, ignored)) {
    icd.status = IcdStatus::unloadable;
    icd.message = icd.library + " is a FIFO, on which every program hangs";
  }
  return icd;
}

}  // namespace

bool is_icd_name(std::string_view name) {
  constexpr std::string_view suffix = ".icd";
  return name.size() > suffix.size() && name.ends_with(suffix);
}

LoaderVariables LoaderVariables::of_this_process() {
  return {environment_value("OCL_ICD_VENDORS"), environment_value("OPENCL_VENDOR_PATH"),
          environment_value("OCL_ICD_FILENAMES")};
}

std::string registration_source(const LoaderRules& rules, const LoaderVariables& variables) {
  if (!rules.driver.empty()) return rules.driver;
  const std::string& named = variables.vendors;
  if (named.empty()) return vendors_folder(rules, variables);
  // ocl-icd looks for a bare file name in the vendors folder first.
  std::string in_folder = path_in(vendors_folder(rules, variables), named);
  const bool bare = is_icd_name(named) && named.find('/') == std::string::npos;
  return bare && !real_path(in_folder).empty() ? in_folder : named;
}

std::vector<Icd> registered_icds(const LoaderRules& rules, const LoaderVariables& variables) {
  if (!rules.driver.empty()) return {{.id = "libOpenCL", .library = rules.driver}};
  std::vector<Icd> icds;
  const std::string source = registration_source(rules, variables);
  if (variables.vendors.empty() || is_folder(source)) {
    for (const std::string& file : icd_files_in(source)) icds.push_back(icd_from_file(file, rules));
  } else {
    icds.push_back(is_icd_name(source) ? icd_from_file(source, rules) : icd_from_library(source));
  }
  if (rules.reads("OCL_ICD_FILENAMES")) {
    for (const std::string& library : split(variables.filenames, ':')) {
      if (!library.empty()) add_with_unique_id(icds, icd_from_library(library));
    }
  }
  return icds;
}

Icd icd_from_file(const std::string& path, const LoaderRules& rules) {
  Icd icd{.id = std::filesystem::path(path).stem(), .file = path};
  const FileContent content = read_regular_file(path, PATH_MAX);
  icd.library = library_named_in(content.bytes, rules);
  if (icd.library.size() >= PATH_MAX) icd.library.clear();
  if (icd.library.empty()) {
    icd.status = IcdStatus::unloadable;
    icd.message = content.error.empty() ? "its file names no library"
                                        : "its file cannot be read: " + content.error;
  }
  return refusing_fifo(std::move(icd));
}

Icd icd_from_library(const std::string& library) {
  std::string id = base_name(library);
  id = id.substr(0, id.find(".so"));
  if (id.size() > 3 && id.starts_with("lib")) id.erase(0, 3);
  if (std::string known = known_driver_id(library); !known.empty()) id = std::move(known);
  return refusing_fifo({.id = id.empty() ? "library" : id, .library = library});
}

void add_with_unique_id(std::vector<Icd>& icds, Icd icd) {
  const std::string stem = icd.id;
  const auto same_id = [&icd](const Icd& other) { return other.id == icd.id; };
  for (int number = 2; std::any_of(icds.begin(), icds.end(), same_id); ++number) {
    icd.id = stem + "-" + std::to_string(number);
  }
  icds.push_back(std::move(icd));
}

}  // namespace clvet
