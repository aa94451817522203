// The selection of ICDs and devices.
#include <algorithm>
#include <filesystem>

#include "probes/runner/selection.hpp"
#include "probes/system/files.hpp"
#include "probes/system/vendors.hpp"
#include "probes/text/wording.hpp"

namespace clvet {
namespace {

/// `pocl` of `pocl:0`; empty for text of any other shape.
std::string icd_in_device_id(const std::string& text) {
  const std::size_t colon = text.find_last_not_of("0123456789");
  const bool is_id = colon != std::string::npos && colon + 1 < text.size() && text[colon] == ':';
  return is_id ? text.substr(0, colon) : "";
}

bool names(const std::string& option, const Icd& icd) {
  if (option == icd.id || option == icd.library || option == icd.file) return true;
  if (option + "@" + icd.architecture == icd.id) return true;
  const std::string real = real_path(option);
  if (real.empty()) return option == base_name(icd.file);
  return real == real_path(icd.file) || real == real_path(icd.option);
}

/// Nothing for a word that can only be the id of an ICD that is not there.
std::optional<Icd> unregistered_icd(const std::string& option, const LoaderRules& rules) {
  const bool is_path = option.find('/') != std::string::npos || option.ends_with(".icd");
  if (!is_path && option.find(".so") == std::string::npos) return std::nullopt;
  const FileContent start = read_regular_file(option, 4);
  if (is_path && !start.error.empty()) {
    throw UsageError("--icd " + shell_word(option) + ": " + start.error +
                     "; give an ICD's id from `clvet list`, an .icd file or a library");
  }
  const bool is_library =
      !is_path || start.bytes == "\177ELF" || base_name(option).find(".so") != std::string::npos;
  // dlopen would not look for a bare name in the current folder.
  const std::string path =
      start.error.empty() ? std::filesystem::absolute(option).string() : option;
  Icd icd =
      is_library && !option.ends_with(".icd") ? icd_from_library(path) : icd_from_file(path, rules);
  if (icd.file.empty()) icd.status = IcdStatus::unregistered;
  icd.option = path;
  return icd;
}

std::vector<Icd> named_icds(const std::vector<Icd>& registered,
                            const std::vector<std::string>& options, const LoaderRules& rules) {
  std::vector<Icd> chosen;
  std::copy_if(
      registered.begin(), registered.end(), std::back_inserter(chosen), [&](const Icd& icd) {
        return std::any_of(options.begin(), options.end(),
                           [&icd](const std::string& option) { return names(option, icd); });
      });
  for (const std::string& option : options) {
    const auto is_named = [&option](const Icd& icd) { return names(option, icd); };
    if (std::any_of(chosen.begin(), chosen.end(), is_named)) continue;
    if (auto icd = unregistered_icd(option, rules)) add_with_unique_id(chosen, std::move(*icd));
  }
  return chosen;
}

bool fits(const ListedDevice& device, const DeviceSelection& selection) {
  const auto& types = selection.types;
  const auto& texts = selection.devices;
  const auto is_named = [&device](const std::string& text) {
    return text == device.id || lower_case(device.name).find(lower_case(text)) != std::string::npos;
  };
  return (types.empty() || std::find_first_of(types.begin(), types.end(), device.types.begin(),
                                              device.types.end()) != types.end()) &&
         (texts.empty() || std::any_of(texts.begin(), texts.end(), is_named));
}

}  // namespace

bool DeviceSelection::covers(const std::string& architecture) const {
  return architectures.empty() || std::ranges::count(architectures, architecture) != 0;
}

std::string DeviceSelection::text() const {
  std::vector<std::string> words;
  for (const std::string& icd : icds) words.push_back("--icd " + shell_word(icd));
  for (const std::string& type : types) words.push_back("--type " + type);
  for (const std::string& device : devices) words.push_back("--device " + shell_word(device));
  for (const std::string& name : architectures) words.push_back("--arch " + shell_word(name));
  return join(words, " ");
}

std::vector<Icd> select_icds(const std::vector<Icd>& registered, const DeviceSelection& selection,
                             const LoaderRules& rules) {
  std::vector<Icd> icds =
      selection.icds.empty() ? registered : named_icds(registered, selection.icds, rules);
  std::vector<std::string> owners;
  for (const std::string& text : selection.devices) {
    owners.push_back(icd_in_device_id(text));
    const auto is_owner = [&owners](const Icd& icd) { return icd.id == owners.back(); };
    // Anything but the id of a known ICD's device may be a part of any device's name.
    if (std::none_of(icds.begin(), icds.end(), is_owner)) return icds;
  }
  std::erase_if(icds, [&owners](const Icd& icd) {
    return !owners.empty() && std::find(owners.begin(), owners.end(), icd.id) == owners.end();
  });
  return icds;
}

std::vector<Icd> select_devices(std::vector<Icd> icds, const DeviceSelection& selection) {
  if (selection.types.empty() && selection.devices.empty()) return icds;
  for (Icd& icd : icds) {
    for (Platform& platform : icd.platforms) {
      std::erase_if(platform.devices,
                    [&selection](const ListedDevice& device) { return !fits(device, selection); });
    }
    std::erase_if(icd.platforms, [](const Platform& platform) { return platform.devices.empty(); });
  }
  std::erase_if(icds,
                [](const Icd& icd) { return icd.platforms.empty() && !is_broken(icd.status); });
  return icds;
}

std::vector<std::string> unmatched_options(const std::vector<Icd>& icds,
                                           const DeviceSelection& selection) {
  std::vector<std::string> unmatched;
  const auto any_counts = [&icds](const auto& is_named) {
    return std::ranges::any_of(icds, [&](const Icd& icd) {
      return is_named(icd) && (is_broken(icd.status) || !devices_of(icd).empty());
    });
  };
  for (const std::string& option : selection.icds) {
    if (!any_counts([&](const Icd& icd) { return names(option, icd); })) {
      unmatched.push_back(DeviceSelection{.icds = {option}}.text());
    }
  }
  for (const std::string& name : selection.architectures) {
    if (!any_counts([&](const Icd& icd) { return icd.architecture == name; })) {
      unmatched.push_back(DeviceSelection{.architectures = {name}}.text());
    }
  }
  for (const std::string& text : selection.devices) {
    const DeviceSelection alone{.devices = {text}};
    if (devices_of(select_devices(icds, alone)).empty()) unmatched.push_back(alone.text());
  }
  return unmatched;
}

}  // namespace clvet
