// Which file the dynamic linker takes for a library's name, and which it would have taken next.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "probes/system/architecture.hpp"
#include "probes/system/elf_file.hpp"
#include "probes/system/environment.hpp"

namespace clvet {

/// One library of those that loading a driver loads.
struct Dependency {
  std::string name;
  /// Its path is empty if there is none. Foreign only if no file of the name is native.
  ElfFile file;
  /// A usable file of the same name, further along the search path.
  std::string hidden;
  /// The names that lead to it, from the driver's own.
  std::vector<std::string> needed_by;
};

class LibrarySearch {
 public:
  static constexpr const char* system_cache = "/etc/ld.so.cache";

  explicit LibrarySearch(const Environment& environment, const std::string& cache = system_cache);
  /// As the programs of another architecture search.
  LibrarySearch(const Environment& environment, const Architecture& architecture,
                const std::string& cache = system_cache);

  /// Every file of that name in the order of ld.so(8), of whatever architecture.
  std::vector<std::string> candidates(const std::string& name, const ElfFile& user = {}) const;
  /// What `dlopen` finds when `user` calls it: by default a program with no search path of its own.
  Dependency find(const std::string& name, const ElfFile& user = {}) const;
  /// The library, and then all that it needs, breadth first as the linker loads them.
  std::vector<Dependency> closure(const std::string& name) const;

  /// The cache's names that differ from this one only after `.so`.
  std::vector<std::string> other_versions(const std::string& name) const;
  bool is_cached(const std::string& name, const std::string& path) const;

  /// The usable file of that name in the distribution's own folders; empty if there is none.
  static std::string distribution_file(const std::string& name);
  static std::vector<std::string> distribution_folders(
      const Architecture& architecture = own_architecture());

 private:
  Architecture architecture_;
  std::vector<std::string> library_path_;
  /// Names and their paths.
  std::vector<std::pair<std::string, std::string>> cache_;
};

/// The folder of the search path that led to a library: its own, or the one above glibc-hwcaps.
std::string searched_folder_of(const std::string& path);

/// `libpocl.so` of `/usr/lib/libpocl.so.2`.
std::string unversioned_name(const std::string& library);

}  // namespace clvet
