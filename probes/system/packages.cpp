#include "probes/system/packages.hpp"

#include <algorithm>
#include <cstring>
#include <filesystem>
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

}  // namespace

std::string PackageOwners::dpkg_database() {
  const std::string named = environment_value("DPKG_ADMINDIR");
  return named.empty() ? "/var/lib/dpkg" : named;
}

PackageOwners::PackageOwners(const std::vector<std::string>& files, std::string database)
    : database_(std::move(database)) {
  if (files.empty()) return;
  std::vector<std::string> endings;
  endings.reserve(files.size());
  for (const std::string& file : files) endings.push_back("/" + base_name(file) + "\n");

  std::error_code error;
  for (std::filesystem::directory_iterator entry(database_ + "/info", error), end;
       !error && entry != end; entry.increment(error)) {
    if (!entry->path().native().ends_with(".list")) continue;
    const std::string list = read_regular_file(entry->path(), file_limit).bytes;
    for (const std::string& ending : endings) {
      for (std::size_t at = 0; (at = find_quickly(list, ending, at)) != nowhere;
           at += ending.size()) {
        const std::size_t start = list.rfind('\n', at) + 1;
        const std::string path = list.substr(start, at + ending.size() - 1 - start);
        files_.push_back({real_path(path), entry->path().stem()});
      }
    }
  }
}

std::string PackageOwners::owner_of(const std::string& path) const {
  const std::string real = real_path(path);
  const auto file = std::find_if(files_.begin(), files_.end(), [&real](const PackagedFile& known) {
    return known.real_path == real;
  });
  if (real.empty() || file == files_.end()) return "";
  return split(file->package, ':').front() + " " + version_of(file->package);
}

std::string PackageOwners::version_of(const std::string& package) const {
  const std::vector<std::string> parts = split(package, ':');
  const std::string status = "\n" + read_regular_file(database_ + "/status", file_limit).bytes;
  const std::string start = "\nPackage: " + parts[0] + "\n";
  for (std::size_t at = 0; (at = find_quickly(status, start, at)) != nowhere; at += start.size()) {
    const auto stanza = std::string_view(status).substr(at, status.find("\n\n", at) - at);
    if (parts.size() == 1 || field_of(stanza, "Architecture") == parts[1]) {
      return std::string(field_of(stanza, "Version"));
    }
  }
  return "";
}

}  // namespace clvet
