#include "probes/system/known_drivers.hpp"

#include <algorithm>
#include <array>

#include "probes/system/files.hpp"
#include "probes/system/library_search.hpp"
#include "probes/system/vendors.hpp"
#include "probes/text/wording.hpp"

namespace clvet {
namespace {

struct KnownDriver {
  const char* id;
  const char* library;
  const char* package;
  /// Where to look besides the linker's search path, parted by colons.
  const char* folders;
};

constexpr std::array<KnownDriver, 8> known_drivers{{
    {"nvidia", "libnvidia-opencl.so.1", "nvidia-opencl-icd",
     "/usr/local/nvidia/lib64:/usr/local/nvidia/lib:/usr/lib/" CLVET_TRIPLET "/nvidia/current"},
    {"rocm", "libamdocl64.so", "rocm-opencl-icd",
     "/opt/rocm/lib:/opt/rocm/opencl/lib:/opt/amdgpu-pro/lib/" CLVET_TRIPLET},
    {"intel", "libigdrcl.so", "intel-opencl-icd",
     "/usr/lib/" CLVET_TRIPLET "/intel-opencl:/usr/local/lib/intel-opencl"},
    {"intel-cpu", "libintelocl.so", "", "/opt/intel/oneapi/compiler/latest/lib"},
    {"pocl", "libpocl.so.2", "pocl-opencl-icd", "/usr/local/lib"},
    {"rusticl", "libRusticlOpenCL.so.1", "mesa-opencl-icd", ""},
    {"mesa", "libMesaOpenCL.so.1", "mesa-opencl-icd", ""},
    {"oclgrind", "liboclgrind-rt-icd.so", "oclgrind", "/usr/lib/oclgrind:/usr/local/lib"},
}};

/// By id or by name, so that a driver whose registration is merely faulty is not found again.
bool is_registered(const KnownDriver& driver, const std::vector<Icd>& registered) {
  const std::string name = unversioned_name(driver.library);
  return std::ranges::any_of(registered, [&](const Icd& icd) {
    return icd.id == driver.id || icd.library.find(name) != std::string::npos ||
           base_name(real_path(icd.library)).starts_with(name);
  });
}

/// What an .icd file should say to find the driver whatever LD_LIBRARY_PATH is.
std::string installed_library(const KnownDriver& driver, const LibrarySearch& search) {
  const ElfFile found = search.find(driver.library).file;
  if (found.usable()) {
    return search.is_cached(driver.library, found.path) ? driver.library
                                                        : absolute_path(found.path);
  }
  for (const std::string& folder : split(driver.folders, ':')) {
    std::string path = path_in(folder, driver.library);
    if (!folder.empty() && read_elf(path).usable()) return path;
  }
  return "";
}

std::vector<Icd> conda_icds(const LoaderRules& rules, const Environment& environment) {
  const std::string prefix = environment.value("CONDA_PREFIX");
  if (prefix.empty()) return {};
  std::vector<Icd> icds = registered_icds(rules, {.vendors = prefix + "/etc/OpenCL/vendors"});
  std::erase_if(icds, [](const Icd& icd) { return icd.file.empty() || is_broken(icd.status); });
  return icds;
}

}  // namespace

std::vector<Icd> unregistered_icds(const std::vector<Icd>& registered, const LoaderRules& rules,
                                   const Environment& environment) {
  const LoaderVariables variables{environment.value("OCL_ICD_VENDORS"),
                                  environment.value("OPENCL_VENDOR_PATH")};
  if (!variables.vendors.empty() && rules.driver.empty()) return {};
  const LibrarySearch search(environment);
  std::vector<Icd> all = registered;
  const auto add = [&](Icd icd) {
    const std::string file = real_path(search.find(icd.library).file.path);
    const auto is_same = [&](const Icd& other) {
      return real_path(search.find(other.library).file.path) == file;
    };
    if (file.empty() || std::ranges::any_of(all, is_same)) return;
    icd.status = IcdStatus::unregistered;
    add_with_unique_id(all, std::move(icd));
    all.back().option = all.back().id;
  };
  if (!rules.driver.empty()) {
    // Those that a loader would have loaded, and only those.
    for (Icd& icd : registered_icds(LoaderRules(), variables)) {
      icd.message = "hidden by libOpenCL.so.1, which is a driver and loads no other";
      add(icd);
    }
    return {all.begin() + std::ssize(registered), all.end()};
  }
  for (const Icd& icd : conda_icds(rules, environment)) add(icd);
  for (const KnownDriver& driver : known_drivers) {
    if (is_registered(driver, registered)) continue;
    add({.id = driver.id, .library = installed_library(driver, search)});
  }
  return {all.begin() + std::ssize(registered), all.end()};
}

std::string known_driver_id(const std::string& library) {
  for (const KnownDriver& driver : known_drivers) {
    if (unversioned_name(driver.library) == unversioned_name(library)) return driver.id;
  }
  return "";
}

std::string package_providing(const std::string& library) {
  for (const KnownDriver& driver : known_drivers) {
    if (unversioned_name(driver.library) == unversioned_name(library)) return driver.package;
  }
  return "";
}

}  // namespace clvet
