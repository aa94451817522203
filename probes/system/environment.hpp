// A process's variables as a value, so that what follows from them can be judged and varied.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace clvet {

struct Environment {
  std::map<std::string, std::string> variables;

  static Environment of_this_process();

  bool has(const std::string& name) const { return variables.contains(name); }
  /// Empty when the variable is unset.
  std::string value(const std::string& name) const;
  /// The parts of a list such as LD_LIBRARY_PATH. LD_PRELOAD's may also be parted by spaces.
  std::vector<std::string> entries(const std::string& name) const;
  /// `NAME=VALUE`, as a shell would take it.
  std::string setting(const std::string& name) const;
};

}  // namespace clvet
