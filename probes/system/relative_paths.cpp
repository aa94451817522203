#include "probes/system/relative_paths.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "probes/system/files.hpp"
#include "probes/text/wording.hpp"

namespace clvet {
namespace {

bool is_relative(const std::string& path) {
  // ld.so expands $ORIGIN itself.
  return !path.starts_with('/') && !path.starts_with('$');
}

bool has_slash(const std::string& path) { return path.find('/') != std::string::npos; }

bool is_a_path(const std::string& variable, const std::string& entry) {
  // In these an empty entry is the current folder.
  if (variable == "LD_LIBRARY_PATH" || variable == "PATH") return true;
  if (entry.empty()) return false;
  constexpr std::array library_lists{"LD_PRELOAD", "LD_AUDIT", "OCL_ICD_FILENAMES",
                                     "OPENCL_LAYERS"};
  if (std::ranges::count(library_lists, variable) != 0) return has_slash(entry);
  const bool exists = !real_path(entry).empty();
  if (variable == "OCL_ICD_VENDORS") {
    return has_slash(entry) || is_folder(entry) || (exists && entry.ends_with(".icd"));
  }
  // Any driver may read any other variable, so its name and its value have to tell.
  constexpr std::array endings{"DIR", "PATH", "HOME", "ROOT", "PREFIX", "FILE"};
  const bool names_a_place =
      std::ranges::any_of(endings, [&](const char* it) { return variable.ends_with(it); });
  const bool is_cache = variable.find("CACHE") != std::string::npos;
  return entry.starts_with("./") || entry.starts_with("../") ||
         (names_a_place && (exists || is_cache || has_slash(entry)));
}

}  // namespace

std::string anchored_library(const std::string& library) {
  return has_slash(library) && is_relative(library) ? absolute_path(library) : library;
}

std::string anchored(const std::string& variable, const std::string& value) {
  if (value.empty()) return value;
  std::string list = value;
  if (variable == "LD_PRELOAD") std::ranges::replace(list, ' ', ':');
  if (variable == "LD_LIBRARY_PATH") std::ranges::replace(list, ';', ':');
  std::vector<std::string> entries = split(list, ':');
  for (std::string& entry : entries) {
    if (is_relative(entry) && is_a_path(variable, entry)) {
      entry = absolute_path(entry.empty() ? "." : entry);
    }
  }
  return join(entries, ":");
}

}  // namespace clvet
