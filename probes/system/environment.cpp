#include "probes/system/environment.hpp"

#include <unistd.h>

#include <algorithm>

#include "probes/text/wording.hpp"

namespace clvet {

Environment Environment::of_this_process() {
  Environment environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string setting(*entry);
    const std::size_t equals = setting.find('=');
    if (equals == std::string::npos) continue;
    environment.variables.emplace(setting.substr(0, equals), setting.substr(equals + 1));
  }
  return environment;
}

std::string Environment::value(const std::string& name) const {
  return has(name) ? variables.at(name) : "";
}

std::vector<std::string> Environment::entries(const std::string& name) const {
  std::string list = value(name);
  if (name == "LD_PRELOAD") std::ranges::replace(list, ' ', ':');
  if (name == "LD_LIBRARY_PATH") std::ranges::replace(list, ';', ':');
  std::vector<std::string> parts = split(list, ':');
  std::erase(parts, "");
  return parts;
}

std::string Environment::setting(const std::string& name) const {
  return name + "=" + shell_word(value(name));
}

}  // namespace clvet
