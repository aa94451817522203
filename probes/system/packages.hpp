// Which Debian package holds a file, read straight from dpkg's database: `dpkg -S` takes longer
// than listing every driver.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace clvet {

class PackageOwners {
 public:
  /// Finds the packaged files that have the same base name as any of these. That can run beside
  /// the probes, before they have said where each library is.
  explicit PackageOwners(const std::vector<std::string>& files,
                         std::string database = dpkg_database());

  /// `name version` of the package that holds the file, or a link to it; empty if none does.
  std::string owner_of(const std::string& path) const;

  static std::string dpkg_database();

 private:
  /// Nearly every driver's package has `cl` in its name, and the lists of those are a small part
  /// of the database. The rest are read only for a file that is not among them.
  enum class Scope { likely, all };

  struct PackagedFile {
    std::string base_name;
    std::string real_path;
    std::string package;  ///< With `:architecture` where dpkg adds it.
  };

  std::vector<PackagedFile> search(Scope scope) const;
  std::string version_of(const std::string& package) const;

  std::string database_;
  std::vector<std::string> names_;
  std::string status_;
  Scope scope_ = Scope::likely;
  std::vector<PackagedFile> files_;
};

/// The version of each installed package that bears on OpenCL or CUDA. One that is not of the
/// `native` architecture is named as `libpocl2:i386`. Empty where there is no dpkg.
std::map<std::string, std::string> compute_packages(
    const std::string& native, const std::string& database = PackageOwners::dpkg_database());

}  // namespace clvet
