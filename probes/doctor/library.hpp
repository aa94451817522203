// Step 3: why a driver's library cannot be loaded, or is not a driver.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "probes/doctor/setup.hpp"
#include "probes/system/library_search.hpp"

namespace clvet {

struct LibraryFacts {
  /// The ICD's library first.
  std::vector<Dependency> closure;
  /// A usable library that the ICD's name for it nearly names, when that names none.
  std::string replacement;
  /// A folder near the library that holds what it misses.
  std::string nearby_folder;
  /// The package of the first damaged file.
  std::string damaged_package;
  /// This user may not read that file.
  bool denied = false;
  /// It has a loader's soname, and is a driver all the same.
  bool is_driver = false;
};

LibraryFacts find_library_facts(const Icd& icd, const LibrarySearch& search);

/// The `library-*` finding for a broken ICD. Nothing when the library was loaded, and is not at
/// fault for what followed.
std::optional<Diagnosis> judge_library(const Setup& setup, const Icd& icd,
                                       const LibraryFacts& facts);

/// A warning if the search path puts an older libstdc++ before the distribution's.
std::optional<Diagnosis> judge_cxx_library(const Setup& setup, const ElfFile& used,
                                           const ElfFile& distribution);

}  // namespace clvet
