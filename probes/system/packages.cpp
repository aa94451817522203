#include "probes/system/packages.hpp"

#include <dirent.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <utility>

#include "probes/report/wording.hpp"
#include "probes/system/files.hpp"

namespace clvet {
namespace {

constexpr std::size_t file_limit = std::size_t{256} << 20U;
constexpr std::size_t nowhere = std::string_view::npos;

/// Several times quicker than std::string_view::find on lists of paths.
std::size_t find_quickly(std::string_view text, std::string_view word, std::size_t from) {
  const void* found = memmem(text.data() + from, text.size() - from, word.data(), word.size());
  return found == nullptr ? nowhere
                          : static_cast<std::size_t>(static_cast<const char*>(found) - text.data());
}

std::string_view field_of(std::string_view stanza, const std::string& name) {
  const std::string key = "\n" + name + ": ";
  const std::size_t at = stanza.find(key);
  if (at == nowhere) return {};
  stanza.remove_prefix(at + key.size());
  return stanza.substr(0, stanza.find('\n'));
}

/// With readdir, since std::filesystem spends milliseconds on these thousands of names.
std::vector<std::string> listed_packages(const std::string& database) {
  constexpr std::string_view suffix = ".list";
  std::vector<std::string> packages;
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(opendir((database + "/info").c_str()), closedir);
  while (const dirent* entry = folder ? readdir(folder.get()) : nullptr) {
    const std::string_view name = entry->d_name;
    if (name.ends_with(suffix)) packages.emplace_back(name.substr(0, name.size() - suffix.size()));
  }
  return packages;
}

std::vector<std::string> paths_named(const std::string& name, const std::string& list) {
  const std::string ending = "/" + name + "\n";
  std::vector<std::string> paths;
  for (std::size_t at = 0; (at = find_quickly(list, ending, at)) != nowhere; at += ending.size()) {
    const std::size_t start = list.rfind('\n', at) + 1;
    paths.push_back(list.substr(start, at + ending.size() - 1 - start));
  }
  return paths;
}

}  // namespace

std::string PackageOwners::dpkg_database() {
  const std::string named = environment_value("DPKG_ADMINDIR");
  return named.empty() ? "/var/lib/dpkg" : named;
}

PackageOwners::PackageOwners(const std::vector<std::string>& files, std::string database)
    : database_(std::move(database)), names_(files) {
  if (files.empty()) return;
  status_ = "\n" + read_regular_file(database_ + "/status", file_limit).bytes;
  files_ = search(Scope::likely);
  const auto is_found = [this](const std::string& file) {
    return std::ranges::count(files_, base_name(file), &PackagedFile::base_name) != 0;
  };
  if (std::ranges::all_of(files, is_found)) return;
  scope_ = Scope::all;
  files_ = search(scope_);
}

std::vector<PackageOwners::PackagedFile> PackageOwners::search(Scope scope) const {
  std::vector<PackagedFile> found;
  for (const std::string& package : listed_packages(database_)) {
    if (scope == Scope::likely && package.find("cl") == nowhere) continue;
    const std::string list =
        read_regular_file(database_ + "/info/" + package + ".list", file_limit).bytes;
    for (const std::string& file : names_) {
      const std::string name = base_name(file);
      for (const std::string& path : paths_named(name, list)) {
        found.push_back({name, real_path(path), package});
      }
    }
  }
  return found;
}

std::string PackageOwners::owner_of(const std::string& path) const {
  const std::string real = real_path(path);
  if (real.empty()) return "";
  std::vector<PackagedFile> files = files_;
  if (scope_ == Scope::likely && std::ranges::count(files, real, &PackagedFile::real_path) == 0) {
    files = search(Scope::all);
  }
  const auto file = std::ranges::find(files, real, &PackagedFile::real_path);
  if (file == files.end()) return "";
  return split(file->package, ':').front() + " " + version_of(file->package);
}

std::string PackageOwners::version_of(const std::string& package) const {
  const std::vector<std::string> parts = split(package, ':');
  const std::string start = "\nPackage: " + parts[0] + "\n";
  for (std::size_t at = 0; (at = find_quickly(status_, start, at)) != nowhere; at += start.size()) {
    const auto stanza = std::string_view(status_).substr(at, status_.find("\n\n", at) - at);
    if (parts.size() == 1 || field_of(stanza, "Architecture") == parts[1]) {
      return std::string(field_of(stanza, "Version"));
    }
  }
  return "";
}

}  // namespace clvet
