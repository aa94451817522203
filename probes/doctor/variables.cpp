#include "probes/doctor/variables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "probes/doctor/fixes.hpp"
#include "probes/system/files.hpp"
#include "probes/system/icd_text.hpp"
#include "probes/text/wording.hpp"

namespace clvet {
namespace {

using Kind = VariableTargets::Kind;

std::string loader_title(const Setup& setup) {
  const Loader& loader = *setup.loader.loader;
  return fmt::format("this loader ({}{}{})", loader.name, loader.version.empty() ? "" : " ",
                     loader.version);
}

/// Unsetting is the fix unless a better one is known. There is no gain to prove by it.
Diagnosis about(const Setup& setup, Code code, Severity severity, const std::string& name,
                const std::string& fault) {
  return {{code_name(code), severity, name,
           fmt::format("{} {}", setup.environment.setting(name), fault),
           "the loader is " + setup.loader.loader->path, fix::change({{name, std::nullopt}})}};
}

Diagnosis invalid(const Setup& setup, const std::string& name, const std::string& fault,
                  const EnvironmentChanges& cure) {
  return fixed_by(about(setup, Code::variable_invalid, Severity::error, name, fault).finding, cure);
}

/// Not the copies that an environment's scripts keep in order to restore them.
bool is_meant_for_loader(std::string_view name) {
  if (name.ends_with("_RESET") || name.ends_with("_BACKUP")) return false;
  return name.starts_with("OCL_ICD_") || name.starts_with("OPENCL_VENDOR") ||
         name.starts_with("OPENCL_LAYER");
}

Diagnosis ignored(const Setup& setup, const std::string& name) {
  Diagnosis diagnosis =
      about(setup, Code::variable_ignored, Severity::warning, name,
            fmt::format("has no effect: {} does not read it", loader_title(setup)));
  const LoaderRules& rules = setup.loader.rules;
  const std::vector<std::string> values = setup.environment.entries(name);
  const bool names_drivers = name == "OCL_ICD_FILENAMES" || name.find("VENDOR") != name.npos;
  if (!names_drivers || values.size() != 1 || !rules.reads("OCL_ICD_VENDORS")) return diagnosis;
  const std::string value = values[0] + (rules.needs_final_slash() ? "/" : "");
  Diagnosis renamed =
      fixed_by(diagnosis.finding, {{name, std::nullopt}, {"OCL_ICD_VENDORS", value}});
  renamed.fallback = diagnosis.finding.fix;
  return renamed;
}

std::optional<Diagnosis> judge_vendors_for_ocl_icd(const Setup& setup, Kind source) {
  const bool named = !setup.environment.value("OCL_ICD_VENDORS").empty();
  const std::string name = named ? "OCL_ICD_VENDORS" : "OPENCL_VENDOR_PATH";
  const std::string value = setup.environment.value(name);
  const bool is_list = value.find(':') != std::string::npos && source == Kind::nothing;
  if (value.empty() || source == Kind::folder) return std::nullopt;
  if (named && !is_list &&
      (value.ends_with(".icd") ? source == Kind::file : looks_like_library(value))) {
    return std::nullopt;
  }
  const auto works = [](const Icd& icd) { return !is_broken(icd.status); };
  if (named && std::ranges::any_of(setup.icds, works)) return std::nullopt;

  std::string fault = named ? "names no folder, .icd file or library" : "names no folder";
  if (is_list) fault = "is a list, where the loader takes one name";
  Diagnosis diagnosis =
      invalid(setup, name, fault + ", so no driver is loaded", {{name, std::nullopt}});
  for (const Icd& icd : setup.registered) diagnosis.explains.push_back(icd.id);
  return diagnosis;
}

std::optional<Diagnosis> judge_vendors_for_khronos(const Setup& setup, Kind source) {
  const std::string name = "OCL_ICD_VENDORS";
  const std::string value = setup.environment.value(name);
  const LoaderRules& rules = setup.loader.rules;
  if (!setup.environment.has(name) || !rules.reads(name)) return std::nullopt;
  if (source == Kind::folder && !value.empty()) {
    if (!rules.needs_final_slash() || value.ends_with('/') || setup.registered.empty()) {
      return std::nullopt;
    }
    return invalid(
        setup, name,
        fmt::format("is lost on {}, which needs a slash at its end", loader_title(setup)),
        {{name, value + "/"}});
  }
  // Naming no folder is the way to load only OCL_ICD_FILENAMES.
  if (!setup.environment.value("OCL_ICD_FILENAMES").empty()) return std::nullopt;
  const bool one_driver =
      !value.empty() && setup.icds.size() == 1 && !is_broken(setup.icds[0].status);
  Diagnosis diagnosis = invalid(
      setup, name, fmt::format("names no folder, and {} takes nothing else", loader_title(setup)),
      one_driver ? fix::selecting(setup.icds[0], rules) : EnvironmentChanges{{name, std::nullopt}});
  if (!value.empty() && !one_driver) diagnosis.explains = {setup.registered.at(0).id};
  return diagnosis;
}

std::optional<Diagnosis> judge_default_platform(const Setup& setup) {
  const std::string name = "OCL_ICD_DEFAULT_PLATFORM";
  if (!setup.whole || !setup.environment.has(name) || !setup.loader.rules.reads(name)) {
    return std::nullopt;
  }
  long count = 0;
  for (const Icd& icd : setup.icds) count += setup.in_use(icd) ? std::ssize(icd.platforms) : 0;
  const std::string value = setup.environment.value(name);
  char* end = nullptr;
  const long number = std::strtol(value.c_str(), &end, 10);
  if (count == 0 || (!value.empty() && *end == '\0' && number >= 0 && number < count)) {
    return std::nullopt;
  }
  Diagnosis diagnosis = invalid(
      setup, name,
      fmt::format("is not a platform's number (0 to {}), so programs that pass NULL for the "
                  "platform fail or crash",
                  count - 1),
      {{name, std::nullopt}});
  diagnosis.proof->scope = Scope::default_platform;
  return diagnosis;
}

std::vector<Diagnosis> judge_lesser_values(const Setup& setup, const VariableTargets& targets) {
  const Environment& environment = setup.environment;
  const auto is_read = [&](const char* name) {
    return setup.loader.rules.reads(name) && !environment.value(name).empty();
  };
  std::vector<Diagnosis> found;
  if (is_read("OPENCL_VENDOR_PATH") && is_read("OCL_ICD_VENDORS") &&
      setup.source == environment.value("OCL_ICD_VENDORS")) {
    found.push_back(about(setup, Code::variable_ignored, Severity::warning, "OPENCL_VENDOR_PATH",
                          "has no effect while OCL_ICD_VENDORS is set"));
  }
  const std::string sort = environment.value("OCL_ICD_PLATFORM_SORT");
  if (is_read("OCL_ICD_PLATFORM_SORT") && sort != "none" && sort != "devices") {
    found.push_back(about(setup, Code::variable_invalid, Severity::warning, "OCL_ICD_PLATFORM_SORT",
                          "is neither `none` nor `devices`, and has no effect"));
  }
  if (is_read("OPENCL_LAYERS") && !targets.missing_layers.empty()) {
    found.push_back(about(setup, Code::variable_invalid, Severity::warning, "OPENCL_LAYERS",
                          fmt::format("names {}, which is no library that can be loaded",
                                      targets.missing_layers.front())));
    std::vector<std::string> rest = environment.entries("OPENCL_LAYERS");
    for (const std::string& layer : targets.missing_layers) std::erase(rest, layer);
    if (!rest.empty()) found.back().finding.fix = fix::change({{"OPENCL_LAYERS", join(rest, ":")}});
  }
  return found;
}

}  // namespace

VariableTargets find_variable_targets(const Setup& setup, const LibrarySearch& search) {
  VariableTargets targets;
  if (!real_path(setup.source).empty() || !link_target(setup.source).empty()) {
    targets.source = is_folder(setup.source) ? Kind::folder : Kind::file;
  }
  for (const std::string& layer : setup.environment.entries("OPENCL_LAYERS")) {
    if (!search.find(layer).file.usable()) targets.missing_layers.push_back(layer);
  }
  return targets;
}

std::vector<Diagnosis> judge_variables(const Setup& setup, const VariableTargets& targets) {
  const LoaderRules& rules = setup.loader.rules;
  std::vector<Diagnosis> found = judge_lesser_values(setup, targets);
  for (const auto& [name, value] : setup.environment.variables) {
    if (is_meant_for_loader(name) && !value.empty() && !rules.reads(name)) {
      found.push_back(ignored(setup, name));
    }
  }
  const auto judge_vendors =
      rules.is_ocl_icd ? judge_vendors_for_ocl_icd : judge_vendors_for_khronos;
  if (setup.whole) {
    if (auto diagnosis = judge_vendors(setup, targets.source)) found.push_back(*diagnosis);
  }
  if (auto diagnosis = judge_default_platform(setup)) found.push_back(*diagnosis);
  return found;
}

}  // namespace clvet
