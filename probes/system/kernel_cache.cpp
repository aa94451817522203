#include "probes/system/kernel_cache.hpp"

#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "probes/system/files.hpp"

namespace clvet {
namespace {

KernelCache locate(const Environment& environment) {
  const auto below = [&environment](const char* variable, const char* rest) {
    return KernelCache{environment.value(variable) + rest, variable};
  };
  if (environment.has("POCL_CACHE_DIR")) return below("POCL_CACHE_DIR", "");
  if (!environment.value("XDG_CACHE_HOME").empty()) return below("XDG_CACHE_HOME", "/pocl/kcache");
  if (environment.has("HOME")) return below("HOME", "/.cache/pocl/kcache");
  return {"/tmp/pocl/kcache"};
}

std::string nearest_existing(std::string path) {
  struct stat status {};
  while (lstat(path.c_str(), &status) != 0 && folder_of(path) != path) path = folder_of(path);
  return path;
}

}  // namespace

KernelCache find_kernel_cache(const Environment& environment) {
  KernelCache cache = locate(environment);
  const std::string existing = nearest_existing(cache.folder);
  struct statvfs mount {};
  const bool known = statvfs(existing.c_str(), &mount) == 0;
  cache.noexec = known && (mount.f_flag & ST_NOEXEC) != 0;
  if (!is_folder(existing)) {
    cache.obstacle = existing + " is not a folder";
  } else if (access(existing.c_str(), W_OK | X_OK) != 0) {
    cache.obstacle = existing + ": " + errno_text();
  } else if (known && mount.f_blocks != 0 && mount.f_bavail == 0) {
    cache.obstacle = existing + " is on a file system that is full";
  }
  return cache;
}

}  // namespace clvet
