#include "probes/doctor/registration.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "probes/doctor/fixes.hpp"
#include "probes/doctor/gpu_drivers.hpp"
#include "probes/system/files.hpp"
#include "probes/text/wording.hpp"

namespace clvet {
namespace {

std::string origin_of(const Icd& icd) { return icd.file.empty() ? "OCL_ICD_FILENAMES" : icd.file; }

/// Two builds of one driver differ in their versions, or are as good as one.
bool offers_the_same(const Icd& left, const Icd& right) {
  const auto same = [](const DeviceOfIcd& one, const DeviceOfIcd& other) {
    return one.platform->name == other.platform->name && one.device->name == other.device->name &&
           one.device->types == other.device->types &&
           one.device->properties.text("CL_DRIVER_VERSION") ==
               other.device->properties.text("CL_DRIVER_VERSION");
  };
  return !devices_of(left).empty() && std::ranges::equal(devices_of(left), devices_of(right), same);
}

/// The variable may register other drivers too, which must stay.
std::string dropping_from_filenames(const Setup& setup, const std::string& library) {
  std::vector<std::string> rest = setup.environment.entries("OCL_ICD_FILENAMES");
  if (const auto entry = std::ranges::find(rest, library); entry != rest.end()) rest.erase(entry);
  return fix::change(
      {{"OCL_ICD_FILENAMES", rest.empty() ? std::nullopt : std::optional(join(rest, ":"))}});
}

Diagnosis duplicate(const Setup& setup, const Icd& kept, const Icd& extra) {
  const bool one_file = kept.library_path == extra.library_path;
  const bool harmless = one_file && !setup.loader.rules.is_ocl_icd;
  Finding finding{
      code_name(Code::icd_duplicate),
      harmless ? Severity::note : Severity::warning,
      origin_of(extra),
      fmt::format(
          "{} and {} register {}, {}", base_name(origin_of(kept)), base_name(origin_of(extra)),
          one_file ? "the same library" : "copies of one driver",
          harmless ? "which ocl-icd would list twice" : "so programs see each device twice"),
      one_file ? "both lead to " + kept.library_path
               : fmt::format("they lead to {} and {}", kept.library_path, extra.library_path),
      extra.file.empty() ? dropping_from_filenames(setup, extra.library)
      : one_file         ? fix::remove(extra.file)
                         : fix::disable(extra)};
  Diagnosis diagnosis{finding, Experiment{.libraries = {kept.library}}};
  if (one_file) diagnosis.explains = {extra.id};
  return diagnosis;
}

std::string registering(const Setup& setup, const Icd& icd) {
  return fix::write(path_in(setup.source, icd.id + ".icd"), icd.library);
}

/// Oclgrind is a debugger: its package leaves it unregistered on purpose.
bool is_wanted(const Icd& icd) { return !devices_of(icd).empty() && icd.id != "oclgrind"; }

std::string variable_naming_source(const Setup& setup) {
  for (const char* name : {"OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH"}) {
    if (setup.environment.value(name) == setup.source) return name;
  }
  return "";
}

}  // namespace

std::vector<Diagnosis> judge_duplicates(const Setup& setup) {
  std::vector<const Icd*> distinct;
  std::vector<Diagnosis> found;
  for (const Icd& icd : setup.icds) {
    if (!icd.option.empty() || icd.library_path.empty()) continue;
    const auto earlier = std::ranges::find_if(distinct, [&icd](const Icd* other) {
      return other->library_path == icd.library_path || offers_the_same(*other, icd);
    });
    if (earlier == distinct.end()) {
      distinct.push_back(&icd);
      continue;
    }
    const bool keep_later = is_named_after_library(icd) && !is_named_after_library(**earlier);
    found.push_back(keep_later ? duplicate(setup, icd, **earlier)
                               : duplicate(setup, **earlier, icd));
    if (keep_later) *earlier = &icd;
  }
  return found;
}

Diagnosis judge_unregistered(const Setup& setup, const Icd& icd) {
  Finding finding{code_name(Code::icd_unregistered), Severity::note, icd.id,
                  fmt::format("{} ({}) is installed, but no file in {} registers it, so programs "
                              "do not see it",
                              icd.id, icd.library, setup.source)};
  if (devices_of(icd).empty()) {
    finding.evidence = "registering it would not help: " + icd.message;
    return {finding};
  }
  if (is_wanted(icd))
    finding.severity = setup.devices().empty() ? Severity::error : Severity::warning;
  finding.evidence = fmt::format("`clvet check --icd {}` runs it as it is", shell_word(icd.id));
  finding.fix = registering(setup, icd);
  return {finding, Experiment{.libraries = {icd.library}}};
}

Diagnosis judge_lack_of_icds(const Setup& setup, bool folder_denied, const Hardware& hardware,
                             const AskApt& ask) {
  if (folder_denied) {
    Diagnosis diagnosis{
        {code_name(Code::icd_file_unreadable), Severity::error, setup.source,
         fmt::format("this user may not read the folder {}, so no driver is found", setup.source),
         "", fix::as_root("chmod a+rx " + shell_word(absolute_path(setup.source)))}};
    // A variable may name any folder, such as a home, which is not to be opened to everyone.
    if (const std::string name = variable_naming_source(setup);
        !name.empty() && setup.source.find("vendors") == std::string::npos) {
      diagnosis = fixed_by(diagnosis.finding, {{name, std::nullopt}});
    }
    for (const Icd& icd : setup.icds) diagnosis.explains.push_back(icd.id);
    return diagnosis;
  }
  Finding finding{
      code_name(Code::no_icd), Severity::error, setup.source,
      fmt::format("no driver is registered: there is no .icd file in {}", setup.source)};
  if (const auto found = std::ranges::find_if(setup.icds, is_wanted); found != setup.icds.end()) {
    finding.fix = registering(setup, *found);
    return {finding, Experiment{.libraries = {found->library}}};
  }
  if (const std::string name = variable_naming_source(setup); !name.empty()) {
    finding.evidence = fmt::format("{} sends the loader there", name);
    return fixed_by(finding, {{name, std::nullopt}});
  }
  const Offer offer = driver_for_any_processor(ask);
  finding.fix = installing(offer, {}).fix;
  finding.evidence = finding.fix.empty()
                         ? "apt has no driver that runs on this processor"
                         : offer.package + " runs on the processor, and needs no GPU";
  if (offer.package == "mesa-opencl-icd") {
    finding.fix +=
        " && " +
        fix::change({{"RUSTICL_ENABLE", rusticl_value(hardware, setup.environment, {"llvmpipe"})}});
  }
  return {finding};
}

}  // namespace clvet
