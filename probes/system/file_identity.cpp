#include "probes/system/file_identity.hpp"

#include <sys/stat.h>

#include "probes/system/files.hpp"

namespace clvet {
namespace {

std::optional<FileIdentity> identity_in(const struct stat& status) {
  if (!S_ISREG(status.st_mode)) return std::nullopt;
  return FileIdentity{status.st_dev, status.st_ino};
}

}  // namespace

std::optional<FileIdentity> identity_of(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) == 0) return identity_in(status);
  const std::string end = link_end(path);
  if (stat(folder_of(end).c_str(), &status) != 0) return std::nullopt;
  return FileIdentity{status.st_dev, status.st_ino, base_name(end)};
}

std::optional<FileIdentity> identity_of(int descriptor) {
  struct stat status {};
  return fstat(descriptor, &status) == 0 ? identity_in(status) : std::nullopt;
}

std::string link_end(std::string path) {
  constexpr int most_links = 40;  // As the kernel follows.
  for (int followed = 0; followed < most_links; ++followed) {
    const std::string target = link_target(path);
    if (target.empty()) break;
    path = target.starts_with('/') ? target : path_in(folder_of(path), target);
  }
  return path;
}

bool names_a_stream(const std::string& path) {
  return path.starts_with("/dev/std") || path.starts_with("/dev/fd/");
}

}  // namespace clvet
