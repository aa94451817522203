#include "probes/text/phrases.hpp"

#include <fmt/core.h>

#include <array>
#include <vector>

#include "probes/text/wording.hpp"

namespace clvet {

std::string summary_of(const Host& host) {
  std::string text = fmt::format("{} on {}, kernel {}", host.os, host.architecture, host.kernel);
  if (!host.emulator.empty()) text += "; emulated by " + host.emulator;
  if (host.loader) {
    text += fmt::format("; loader {} {}", host.loader->name, host.loader->version);
    text.erase(text.find_last_not_of(' ') + 1);
    if (!host.loader->layers.empty()) text += "; layers " + join(host.loader->layers, ", ");
  }
  return text;
}

std::string summary_of(const ListedDevice& device) {
  const Properties& properties = device.properties;
  std::vector<std::string> parts{join(device.types, "+")};
  const std::vector<std::string> version = split(properties.text("CL_DEVICE_VERSION"), ' ');
  if (version.size() >= 2) parts.push_back(version[0] + " " + version[1]);
  if (const std::uint64_t capability = compute_capability(device)) {
    parts.push_back(fmt::format("compute capability {}.{}", capability / 10, capability % 10));
  }
  for (const char* name :
       {"CL_DEVICE_MAX_COMPUTE_UNITS", "CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT"}) {
    if (const auto* units = properties.find<std::uint64_t>(name)) {
      parts.push_back(counted(static_cast<std::size_t>(*units), "compute unit"));
    }
  }
  for (const char* name : {"CL_DEVICE_GLOBAL_MEM_SIZE", "CU_DEVICE_TOTAL_MEM_SIZE"}) {
    if (const auto* memory = properties.find<std::uint64_t>(name))
      parts.push_back(byte_size(*memory));
  }
  if (const auto* driver = properties.find<std::string>("CL_DRIVER_VERSION")) {
    parts.push_back("driver " + *driver);
  }
  if (!device.same_hardware.empty()) {
    parts.push_back("the same hardware as " + join(device.same_hardware, " and "));
  }
  std::erase(parts, "");
  return join(parts, ", ");
}

std::string run_summary(const Report& report) {
  const Tool& tool = report.tool;
  const std::string text = fmt::format("clvet {}, {}", tool.version, tool.command);
  if (report.results.empty()) return text;
  const char* part = tool.patterns.empty() ? "" : "part of ";
  return fmt::format("{}: {}the {} level, seed {}", text, part, name_of(tool.level), tool.seed);
}

std::string quantity(double value, std::string_view unit) {
  constexpr std::array prefixes{"n", "u", "m", "", "k", "M", "G", "T", "P"};
  std::size_t prefix = 3;
  for (; value >= 1000 && prefix + 1 < prefixes.size(); ++prefix) value /= 1000;
  for (; value > 0 && value < 1 && prefix > 0; --prefix) value *= 1000;
  const int decimals = value >= 100 ? 1 : value >= 10 ? 2 : 3;
  return fmt::format("{:.{}f} {}{}", value, decimals, prefixes.at(prefix), printable(unit));
}

}  // namespace clvet
