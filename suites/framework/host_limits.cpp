#include "suites/framework/host_limits.hpp"

#include <sched.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <optional>
#include <sstream>
#include <utility>

namespace clvet {
namespace {

constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();

/// The number that the file starts with, or that follows the word `key`. Nothing for `max` or -1.
std::optional<std::uint64_t> number_in(const std::string& path, const std::string& key = "") {
  std::ifstream file(path);
  for (std::string word; word != key && file >> word;) {
  }
  std::int64_t number = 0;
  return file >> number && number >= 0 ? std::optional<std::uint64_t>(number) : std::nullopt;
}

std::uint64_t less(std::uint64_t total, std::uint64_t part) {
  return total - std::min(total, part);
}

std::optional<std::uint64_t> machine_bytes(const std::string& root, const std::string& key) {
  const std::optional<std::uint64_t> kibibytes = number_in(root + "/proc/meminfo", key);
  return kibibytes ? std::optional(*kibibytes * 1024) : std::nullopt;
}

/// What a group has left under the limit in that file. The kernel drops cached files to make room.
std::uint64_t room_under(const std::string& group, const std::string& limit_file) {
  const std::optional<std::uint64_t> limit = number_in(group + "/" + limit_file);
  if (!limit) return unlimited;
  const bool is_first_version = limit_file.ends_with("_in_bytes");
  const std::string usage_file =
      is_first_version ? limit_file.substr(0, limit_file.rfind('.')) + ".usage_in_bytes"
                       : "memory.current";
  std::uint64_t used = number_in(group + "/" + usage_file).value_or(0);
  for (const std::string list : {"active_file", "inactive_file"}) {
    const std::string key = is_first_version ? "total_" + list : list;
    used = less(used, number_in(group + "/memory.stat", key).value_or(0));
  }
  return less(*limit, used);
}

/// In whole processors, rounded up.
std::uint64_t processor_share(const std::string& group) {
  auto quota = static_cast<std::int64_t>(number_in(group + "/cpu.cfs_quota_us").value_or(0));
  auto period = static_cast<std::int64_t>(number_in(group + "/cpu.cfs_period_us").value_or(0));
  if (quota == 0) std::ifstream(group + "/cpu.max") >> quota >> period;
  return quota > 0 && period > 0 ? static_cast<std::uint64_t>((quota + period - 1) / period)
                                 : unlimited;
}

}  // namespace

HostLimits::HostLimits(std::string root) : root_(std::move(root)) {
  std::ifstream memberships(root_ + "/proc/self/cgroup");
  for (std::string line; std::getline(memberships, line);) {
    std::istringstream parts(line);
    std::string controllers;
    std::string path;
    parts.ignore(std::ssize(line), ':');
    std::getline(std::getline(parts, controllers, ':'), path);
    if (!controllers.empty() && controllers != "memory" && !controllers.starts_with("cpu"))
      continue;
    // A container may have its own group mounted in the place of the root, so each level is tried.
    const std::string mount = root_ + "/sys/fs/cgroup/" + controllers;
    for (std::filesystem::path level = path;; level = level.parent_path()) {
      std::error_code ignored;
      const std::string folder = mount + level.string();
      if (std::filesystem::exists(folder, ignored)) groups_.push_back(folder);
      if (!level.has_relative_path()) break;
    }
  }
}

std::uint64_t HostLimits::spare_memory() const {
  std::uint64_t spare = machine_bytes(root_, "MemAvailable:").value_or(unlimited);
  for (const std::string& group : groups_) {
    for (const char* limit : {"memory.max", "memory.high", "memory.limit_in_bytes"}) {
      spare = std::min(spare, room_under(group, limit));
    }
  }
  return spare;
}

std::uint64_t HostLimits::memory_until_killed() const {
  const std::uint64_t swap = machine_bytes(root_, "SwapFree:").value_or(0);
  const auto with = [](std::uint64_t room, std::uint64_t more) {
    return room + std::min(more, unlimited - room);
  };
  std::uint64_t left = with(machine_bytes(root_, "MemAvailable:").value_or(unlimited), swap);
  for (const std::string& group : groups_) {
    const std::uint64_t own_swap = less(number_in(group + "/memory.swap.max").value_or(unlimited),
                                        number_in(group + "/memory.swap.current").value_or(0));
    left = std::min({left, with(room_under(group, "memory.max"), std::min(swap, own_swap)),
                     with(room_under(group, "memory.limit_in_bytes"), swap),
                     room_under(group, "memory.memsw.limit_in_bytes")});
  }
  return left;
}

std::size_t HostLimits::processors() const {
  cpu_set_t allowed;
  std::uint64_t count = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                            ? static_cast<std::uint64_t>(CPU_COUNT(&allowed))
                            : 1;
  for (const std::string& group : groups_) count = std::min(count, processor_share(group));
  return static_cast<std::size_t>(count);
}

}  // namespace clvet
