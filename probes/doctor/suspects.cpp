#include "probes/doctor/suspects.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>

#include "probes/doctor/fixes.hpp"
#include "probes/doctor/gpu_drivers.hpp"
#include "probes/system/files.hpp"
#include "probes/text/wording.hpp"

namespace clvet {
namespace {

constexpr std::size_t most_libraries_tried = 6;

Change setting(Culprit cause, const std::string& variable,
               const std::optional<std::string>& value) {
  return {cause, variable, value, fix::change({{variable, value}})};
}

Change with_entries(Culprit cause, const std::string& variable,
                    const std::vector<std::string>& entries) {
  return setting(cause, variable,
                 entries.empty() ? std::nullopt : std::optional(join(entries, ":")));
}

/// `libLLVM` of both `libLLVM-14.so.1` and `libLLVM.so.19.1`.
std::string family_of(const std::string& library) {
  const std::string name = unversioned_name(library);
  const std::string stem = name.substr(0, name.size() - 3);
  return stem.substr(0, stem.find_last_not_of("-.0123456789") + 1);
}

bool has_platform(const Icd& icd, std::string_view name) {
  return std::ranges::count(icd.platforms, name, &Platform::name) != 0;
}

std::vector<Change> other_caches(const KernelCache& cache, const std::string& fresh) {
  std::vector<Change> changes;
  if (cache.variable == "POCL_CACHE_DIR" || cache.variable == "XDG_CACHE_HOME") {
    const Culprit cause = cache.folder.empty() ? Culprit::driver_variable : Culprit::cache;
    changes.push_back(setting(cause, cache.variable, std::nullopt));
  }
  if (!fresh.empty()) {
    changes.push_back(
        {Culprit::cache, "POCL_CACHE_DIR", fresh, "export POCL_CACHE_DIR=\"$(mktemp -d)\""});
  }
  return changes;
}

std::vector<Change> path_with_linker(const Environment& environment) {
  const auto has_linker = [](const std::string& folder) {
    return access(path_in(folder, "ld").c_str(), X_OK) == 0;
  };
  std::vector<std::string> folders = environment.entries("PATH");
  const auto first = std::ranges::find_if(folders, has_linker);
  if (!has_linker("/usr/bin") || (first != folders.end() && real_path(*first) == "/usr/bin"))
    return {};
  std::erase(folders, "/usr/bin");
  folders.insert(folders.begin(), "/usr/bin");
  return {with_entries(Culprit::linker, "PATH", folders)};
}

std::vector<Change> fewer_preloads(const std::vector<Dependency>& closure,
                                   const Surroundings& around) {
  const std::vector<std::string> all = around.setup.environment.entries("LD_PRELOAD");
  std::vector<Change> changes;
  for (const std::string& entry : all) {
    std::vector<std::string> rest = all;
    std::erase(rest, entry);
    Change& change =
        changes.emplace_back(with_entries(Culprit::driver_variable, "LD_PRELOAD", rest));
    const std::vector<std::string> clash = clash_between(around.search.closure(entry), closure);
    if (clash.empty()) continue;
    change.cause = Culprit::library;
    change.culprit = clash[0];
    change.rival = clash[1];
  }
  return changes;
}

/// For each library that hides another of its name: drop its folder, or else preload the other.
std::vector<Change> unhiding(std::vector<Dependency> closure, const Finding& symptom,
                             const Environment& environment) {
  std::erase_if(closure, [](const Dependency& each) { return each.hidden.empty(); });
  std::stable_partition(closure.begin(), closure.end(), [&symptom](const Dependency& each) {
    return each.file.path == symptom.subject;
  });
  closure.resize(std::min(closure.size(), most_libraries_tried));
  std::vector<Change> changes;
  for (const bool drop : {true, false}) {
    for (const Dependency& each : closure) {
      std::optional<Change> change = drop ? dropping_folder_of(each.file.path, environment)
                                          : preloading(each.hidden, environment);
      if (!change || std::ranges::count(changes, change->command, &Change::command) != 0) continue;
      change->culprit = each.file.path;
      change->rival = each.hidden;
      changes.push_back(*change);
    }
  }
  return changes;
}

bool is_driver_variable(std::string_view name) {
  constexpr std::array starts{"POCL_",      "RUSTICL_", "CLOVER_",      "MESA_",     "LP_",
                              "GALLIUM_",   "GALLIVM_", "OCLGRIND_",    "CUDA_",     "ROCR_",
                              "HSA_",       "HIP_",     "GPU_",         "AMD_",      "NEO",
                              "CL_CONFIG_", "ZE_",      "OPENCL_LAYER", "LD_PRELOAD"};
  return std::ranges::any_of(starts, [name](const char* start) { return name.starts_with(start); });
}

/// Those that a driver needs in order to be found or to offer a device, or that others here vary.
bool is_kept(const std::string& name) {
  constexpr std::array kept{"HOME",  "PATH",           "TMPDIR",         "LD_LIBRARY_PATH",
                            "LP_CL", "RUSTICL_ENABLE", "POCL_CACHE_DIR", "OCL_ICD_VENDORS"};
  return std::ranges::count(kept, name) != 0;
}

}  // namespace

EnvironmentChanges changes_of(const std::vector<Change>& changes) {
  EnvironmentChanges all;
  for (const Change& change : changes) all[change.variable] = change.value;
  return all;
}

std::optional<Change> dropping_folder_of(const std::string& file, const Environment& environment) {
  std::vector<std::string> folders = environment.entries("LD_LIBRARY_PATH");
  const std::string own = real_path(searched_folder_of(file));
  const auto is_own = [&](const std::string& folder) {
    return path_in(folder, base_name(file)) == file || (!own.empty() && real_path(folder) == own);
  };
  if (std::erase_if(folders, is_own) == 0) return std::nullopt;
  return with_entries(Culprit::library, "LD_LIBRARY_PATH", folders);
}

Change preloading(const std::string& file, const Environment& environment) {
  std::vector<std::string> entries = environment.entries("LD_PRELOAD");
  std::erase_if(entries,
                [&file](const std::string& entry) { return family_of(entry) == family_of(file); });
  entries.push_back(file);
  return with_entries(Culprit::library, "LD_PRELOAD", entries);
}

std::vector<std::string> clash_between(const std::vector<Dependency>& left,
                                       const std::vector<Dependency>& right) {
  for (const Dependency& one : left) {
    const auto is_same = [&one](const Dependency& other) {
      return real_path(one.file.path) == real_path(other.file.path);
    };
    for (const Dependency& other : right) {
      if (family_of(one.name) == family_of(other.name) && one.file.usable() &&
          other.file.usable() && std::ranges::none_of(right, is_same)) {
        return {one.file.path, other.file.path};
      }
    }
  }
  return {};
}

std::vector<Change> enabling(const Icd& icd, const Hardware& hardware,
                             const Environment& environment) {
  const std::vector<DeviceOfIcd> devices = devices_of(icd);
  if (has_platform(icd, "Clover") && devices.empty()) {
    return {setting(Culprit::needed_variable, "LP_CL", "1")};
  }
  if (!has_platform(icd, "rusticl")) return {};
  const std::vector<std::string> drivers = rusticl_drivers(hardware);
  const auto gpus = std::ranges::count_if(
      devices, [](const DeviceOfIcd& listed) { return has_type(*listed.device, "gpu"); });
  if (!devices.empty() && gpus >= std::ssize(drivers)) return {};

  const std::string now = environment.value("RUSTICL_ENABLE");
  std::vector<std::vector<std::string>> additions{{}};
  // Later releases of Mesa reach nouveau's newer GPUs through Vulkan.
  if (std::ranges::count(drivers, "nouveau") != 0) additions.push_back({"zink"});
  if (devices.empty()) {
    additions.push_back({"llvmpipe"});
  } else if (now.empty()) {
    additions.push_back(rusticl_default_drivers());
  }
  std::vector<Change> changes;
  for (const std::vector<std::string>& more : additions) {
    const std::string value = rusticl_value(hardware, environment, more);
    if (value != now) changes.push_back(setting(Culprit::needed_variable, "RUSTICL_ENABLE", value));
  }
  return changes;
}

bool is_pocl(const Icd& icd) {
  return has_platform(icd, "Portable Computing Language") ||
         base_name(icd.library).starts_with("libpocl");
}

Suspects suspects_for(const Icd& icd, const Finding& symptom, const Surroundings& around,
                      const std::string& fresh_cache) {
  const Environment& environment = around.setup.environment;
  const std::vector<Dependency> closure = around.search.closure(icd.library);
  Suspects suspects;
  if (devices_of(icd).empty()) suspects.likely = enabling(icd, around.hardware, environment);
  const auto suspect = [&suspects](const std::vector<Change>& changes, bool also_sweeping) {
    std::ranges::copy(changes, std::back_inserter(suspects.likely));
    if (also_sweeping) std::ranges::copy(changes, std::back_inserter(suspects.sweeping));
  };
  const bool loads = row_of(symptom).site != Site::library;
  const bool cache_first = !around.cache.obstacle.empty() || around.cache.noexec;
  const std::vector<Change> caches =
      loads && is_pocl(icd) ? other_caches(around.cache, fresh_cache) : std::vector<Change>();

  if (cache_first) suspect(caches, true);
  if (!devices_of(icd).empty()) suspect(path_with_linker(environment), true);
  suspect(fewer_preloads(closure, around), false);
  if (symptom.severity != Severity::note) suspect(unhiding(closure, symptom, environment), false);
  std::vector<Change> others;
  for (const auto& [name, value] : environment.variables) {
    if (is_kept(name) || !loads) continue;
    if (is_driver_variable(name)) {
      suspect({setting(Culprit::driver_variable, name, std::nullopt)}, true);
    } else {
      others.push_back(setting(Culprit::other_variable, name, std::nullopt));
    }
  }
  if (!cache_first) suspect(caches, true);
  std::ranges::copy(others, std::back_inserter(suspects.sweeping));
  return suspects;
}

}  // namespace clvet
