#include "probes/doctor/loader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "probes/doctor/fixes.hpp"
#include "probes/doctor/suspects.hpp"
#include "probes/system/files.hpp"
#include "probes/system/vendors.hpp"
#include "probes/text/wording.hpp"

namespace clvet {
namespace {

constexpr const char* soname = "libOpenCL.so.1";

/// The folder is dropped from the search path if it can be, unless CUDA programs need it there.
Diagnosis unshadowed(Finding finding, const Setup& setup, const LoaderFiles& files) {
  const std::string& path = files.first.file.path;
  const bool next_is_right = real_path(files.first.hidden) == real_path(files.shadowed);
  const std::optional<Change> dropping = dropping_folder_of(path, setup.environment);
  const bool drop = dropping && next_is_right && finding.subject == real_path(path) &&
                    !setup.loader.rules.needs_final_slash();
  const Change change = drop ? *dropping : preloading(files.shadowed, setup.environment);
  Diagnosis diagnosis = fixed_by(std::move(finding), changes_of({change}));
  diagnosis.proof->loader = files.shadowed;
  return diagnosis;
}

std::string route_to(const std::string& path, const Setup& setup, const LoaderFiles& files) {
  if (path != real_path(files.first.file.path)) return "it is preloaded";
  if (files.shadowed.empty()) return "it is the system's " + std::string(soname);
  return dropping_folder_of(files.first.file.path, setup.environment)
             ? "it is found through " + setup.environment.setting("LD_LIBRARY_PATH")
             : "it is found through /etc/ld.so.conf";
}

Diagnosis unusable_loader(const Setup& setup, const LoaderFiles& files) {
  const ElfFile& file = files.first.file;
  Finding finding{code_name(Code::loader_missing), Severity::error, soname,
                  fmt::format("there is no usable {}, so no OpenCL program can start", soname),
                  setup.loader.error};
  if (files.shadowed.empty()) {
    const bool damaged = !file.path.empty() && file.foreign_architecture.empty();
    finding.fix = (damaged ? fix::reinstall : fix::install)("ocl-icd-libopencl1");
    return {finding};
  }
  finding.code = code_name(Code::loader_shadowed);
  finding.subject = real_path(file.path);
  finding.message =
      fmt::format("{} is no usable loader, and comes before {}", file.path, files.shadowed);
  return unshadowed(finding, setup, files);
}

/// The ICDs that only this loader finds, through OCL_ICD_FILENAMES.
std::vector<std::string> lost_without_it(const Setup& setup, const LoaderFiles& files) {
  std::vector<std::string> ids;
  for (const Icd& icd : setup.registered) {
    const auto is_same = [&icd](const Icd& other) {
      return unversioned_name(other.library) == unversioned_name(icd.library);
    };
    if (icd.file.empty() && std::ranges::none_of(files.shadowed_icds, is_same))
      ids.push_back(icd.id);
  }
  return ids;
}

Diagnosis shadowing_loader(const Setup& setup, const LoaderFiles& files) {
  const Loader& loader = *setup.loader.loader;
  std::vector<std::string> hidden;
  std::vector<std::string> explained;
  for (const Icd& icd : files.shadowed_icds) {
    const auto is_same = [&icd](const Icd& other) { return other.library == icd.library; };
    if (std::ranges::any_of(setup.registered, is_same)) continue;
    hidden.push_back(icd.id);
    std::ranges::copy(setup.unregistered_ids(icd.library), std::back_inserter(explained));
  }
  const bool same_rules = setup.loader.rules.is_ocl_icd == files.shadowed_is_ocl_icd;
  Finding finding{code_name(Code::loader_shadowed), Severity::warning, loader.path};
  if (hidden.empty() && same_rules) finding.severity = Severity::note;
  if (!hidden.empty() && setup.devices().empty()) finding.severity = Severity::error;
  finding.message = fmt::format("programs get the loader {} instead of the distribution's {}",
                                loader.path, files.shadowed);
  if (!hidden.empty()) finding.message += ", and so miss " + join(hidden, ", ");
  std::vector<std::string> name{loader.name, loader.version};
  std::erase(name, "");
  finding.evidence =
      fmt::format("{}\nthis loader ({}) looks in {}", route_to(loader.path, setup, files),
                  join(name, " "), setup.source);
  if (!hidden.empty()) finding.evidence += "; the distribution's, in " + files.shadowed_source;
  if (!same_rules) finding.evidence += "\nthe two differ in how they read variables and .icd files";
  if (const std::vector<std::string> lost = lost_without_it(setup, files); !lost.empty()) {
    finding.evidence += fmt::format("\nthe distribution's would miss {}, which no .icd file names",
                                    join(lost, ", "));
    if (hidden.empty()) return {finding};
  }
  Diagnosis diagnosis = unshadowed(finding, setup, files);
  diagnosis.explains = explained;
  return diagnosis;
}

/// A wrapper around a loader passes for a driver too, but offers the platforms of the others.
bool offers_all_of(const Icd& driver, const Icd& other) {
  return !other.platforms.empty() && std::ranges::all_of(other.platforms, [&](const Platform& it) {
    return std::ranges::any_of(driver.platforms, [&it](const Platform& own) {
      return own.name == it.name && std::ranges::equal(own.devices, it.devices, {},
                                                       &ListedDevice::name, &ListedDevice::name);
    });
  });
}

/// Programs lose its devices with any other libOpenCL.so.1, so only one that has none gets a fix.
Diagnosis driver_as_loader(const Setup& setup, const LoaderFiles& files) {
  const std::string& path = setup.loader.rules.driver;
  const auto own = std::ranges::find(setup.icds, path, &Icd::library);
  const bool listed = own != setup.icds.end();
  Diagnosis diagnosis{
      {code_name(Code::loader_is_a_driver), Severity::note, path,
       fmt::format("{} is a driver and no ICD loader, so programs get its devices "
                   "and no others",
                   path),
       route_to(path, setup, files) + ", and reads no .icd file or loader's variable"}};
  std::vector<std::string> hidden;
  for (const Icd& icd : setup.icds) {
    if (icd.library == path) continue;
    if (!setup.in_use(icd)) diagnosis.explains.push_back(icd.id);
    if (!icd.file.empty() && !devices_of(icd).empty() && !(listed && offers_all_of(*own, icd)))
      hidden.push_back(icd.id);
  }
  if (hidden.empty()) return diagnosis;

  Finding& finding = diagnosis.finding;
  const bool useless = listed && devices_of(*own).empty();
  finding.severity = useless ? Severity::error : Severity::warning;
  finding.message +=
      fmt::format(": {}they miss {}", useless ? "it has none, and " : "", join(hidden, ", "));
  finding.evidence += fmt::format("\n`clvet check --icd {}` runs that one without a loader",
                                  shell_word(hidden.front()));
  if (files.shadowed.empty()) return diagnosis;
  if (!useless) {
    finding.evidence += fmt::format("\none program gets the hidden ones instead with LD_PRELOAD={}",
                                    shell_word(files.shadowed));
    return diagnosis;
  }
  Diagnosis fixed = unshadowed(finding, setup, files);
  fixed.explains = diagnosis.explains;
  return fixed;
}

}  // namespace

LoaderFiles find_loader_files(const Setup& setup, const LibrarySearch& search) {
  LoaderFiles files{search.find(soname)};
  const std::string distribution = LibrarySearch::distribution_file(soname);
  const std::string used =
      setup.loader.loader ? setup.loader.loader->path : real_path(files.first.file.path);
  if (distribution.empty() || real_path(distribution) == used) return files;
  const LoaderRules rules = loader_rules_of(distribution);
  const LoaderVariables variables = LoaderVariables::of_this_process();
  return {files.first, distribution, registration_source(rules, variables),
          registered_icds(rules, variables), rules.is_ocl_icd};
}

std::vector<Diagnosis> judge_loader(const Setup& setup, const LoaderFiles& files) {
  if (!setup.loader.loader) return {unusable_loader(setup, files)};
  if (!setup.loader.rules.driver.empty()) return {driver_as_loader(setup, files)};
  if (files.shadowed.empty()) return {};
  return {shadowing_loader(setup, files)};
}

}  // namespace clvet
