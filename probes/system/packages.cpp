#include "probes/system/packages.hpp"

#include <dirent.h>
#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <utility>

#include "probes/system/files.hpp"
#include "probes/text/wording.hpp"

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

/// Loaders and drivers, and the compilers, kernel modules and libraries that they stand on.
bool bears_on_compute(const std::string& package) {
  constexpr std::array wanted{"*opencl*",
                              "*pocl*",
                              "*oclgrind*",
                              "ocl-icd-*",
                              "clvet*",
                              "libclc-*",
                              "libllvm[0-9s]*",
                              "libclang-cpp*",
                              "libigc*",
                              "libigdgmm*",
                              "libhsa-runtime*",
                              "libamd-comgr*",
                              "rocm-core",
                              "amdgpu-dkms",
                              "firmware-amd-graphics",
                              "libdrm2",
                              "nvidia-driver*",
                              "nvidia-*kernel*",
                              "libnvidia-compute*",
                              "nvidia-cuda-toolkit",
                              "libcuda*",
                              "cuda-cudart-*",
                              "*nvrtc*",
                              "libcublas*",
                              "*cudnn*",
                              "libc6",
                              "libstdc++6"};
  constexpr std::array unwanted{"*-dev", "*-dev-*", "*-doc", "*-dbg*", "*headers*"};
  const auto matches = [&package](const char* glob) {
    return fnmatch(glob, package.c_str(), 0) == 0;
  };
  return std::ranges::any_of(wanted, matches) && std::ranges::none_of(unwanted, matches);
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

std::map<std::string, std::string> compute_packages(const std::string& native,
                                                    const std::string& database) {
  const std::string status = "\n" + read_regular_file(database + "/status", file_limit).bytes;
  std::map<std::string, std::string> packages;
  for (std::size_t at = 0, end = 0; at < status.size(); at = end + 1) {
    end = std::min(find_quickly(status, "\n\n", at), status.size());
    const std::string_view stanza = std::string_view(status).substr(at, end - at);
    std::string name(field_of(stanza, "Package"));
    const std::string_view state = field_of(stanza, "Status");
    if (!bears_on_compute(name) || state.ends_with("config-files") ||
        state.ends_with("not-installed"))
      continue;
    const std::string architecture(field_of(stanza, "Architecture"));
    if (architecture != native && architecture != "all") name += ':' + architecture;
    packages[name] = field_of(stanza, "Version");
    // Such as a kernel module whose build failed.
    if (!state.ends_with(" installed")) packages[name] += " (" + split(state, ' ').back() + ")";
  }
  return packages;
}

}  // namespace clvet
