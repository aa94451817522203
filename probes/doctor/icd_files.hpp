// Step 2: each file in the vendors folder, read as this loader reads it.
#pragma once

#include <string>
#include <vector>

#include "probes/doctor/setup.hpp"
#include "probes/system/files.hpp"
#include "probes/system/library_search.hpp"

namespace clvet {

struct IcdFile {
  /// With the library's name as the loader reads it, or would if the file's name were right.
  Icd icd;
  /// False when the loader passes over the file because of its name.
  bool is_read = true;
  FileContent content;
  std::string link_target;
  bool is_fifo = false;
  /// Whether a file has the name that the loader reads.
  bool library_exists = false;
  /// The library that its author meant, as far as can be told; empty if none.
  std::string meant;
  /// The file that registers that same library, if this one is not read.
  std::string twin;
  /// This user may not read it.
  bool denied = false;
};

std::vector<IcdFile> find_icd_files(const Setup& setup, const LibrarySearch& search);

/// `icd-file-unreadable`, `icd-file-empty`, `icd-file-malformed` and `icd-file-ignored`.
std::vector<Diagnosis> judge_icd_files(const Setup& setup, const std::vector<IcdFile>& files);

}  // namespace clvet
