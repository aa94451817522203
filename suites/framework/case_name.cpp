#include "suites/framework/case_name.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <cstring>

namespace clvet {

std::string_view suite_of(std::string_view name) { return name.substr(0, name.find('/')); }

std::string_view group_of(std::string_view name) {
  return name.substr(0, name.find('/', suite_of(name).size() + 1));
}

bool selects(std::string_view pattern, const std::string& name) {
  while (pattern.ends_with('/')) pattern.remove_suffix(1);
  // Nearly every pattern differs from a name before its first wildcard.
  const auto differs = std::mismatch(pattern.begin(), pattern.end(), name.begin(), name.end());
  if (differs.first != pattern.end() && std::strchr("*?[\\", *differs.first) == nullptr)
    return false;
  const std::string glob(pattern);
  return fnmatch(glob.c_str(), name.c_str(), 0) == 0 ||
         fnmatch((glob + "/*").c_str(), name.c_str(), 0) == 0;
}

}  // namespace clvet
