// What this process may take of the host: the machine's resources, less what its cgroups deny it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace clvet {

class HostLimits {
 public:
  /// Finds this process's cgroups, of version 1 or 2. `/proc` and `/sys` are taken from `root`.
  explicit HostLimits(std::string root = "");

  /// The bytes that can be taken at this moment without swapping or being killed. The largest
  /// number if nothing tells.
  std::uint64_t spare_memory() const;
  /// The bytes that are left until the kernel kills a process: swap counts too.
  std::uint64_t memory_until_killed() const;
  /// Those that it may run on, or fewer if its share of processor time is less.
  std::size_t processors() const;

 private:
  std::string root_;
  /// The folders of its cgroups and of all their ancestors, whose limits hold too.
  std::vector<std::string> groups_;
};

}  // namespace clvet
