// Step 1: which libOpenCL.so.1 programs get, and which they would get otherwise.
#pragma once

#include <string>
#include <vector>

#include "probes/doctor/setup.hpp"
#include "probes/system/library_search.hpp"

namespace clvet {

struct LoaderFiles {
  /// What the search path gives.
  Dependency first;
  /// The distribution's loader, if it is installed and is not the one that programs get.
  std::string shadowed;
  /// Where that one would look, and what it would find.
  std::string shadowed_source;
  std::vector<Icd> shadowed_icds;
  bool shadowed_is_ocl_icd = true;
};

LoaderFiles find_loader_files(const Setup& setup, const LibrarySearch& search);

/// `loader-missing`, `loader-shadowed` and `loader-is-a-driver`.
std::vector<Diagnosis> judge_loader(const Setup& setup, const LoaderFiles& files);

}  // namespace clvet
