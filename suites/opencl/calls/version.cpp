#include "suites/opencl/calls/version.hpp"

#include <algorithm>
#include <charconv>

namespace clvet::opencl {

Version parse_version(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_of("0123456789"), text.size()));
  const char* const end = text.data() + text.size();
  Version version;
  const auto first = std::from_chars(text.data(), end, version.major_number);
  if (first.ec != std::errc() || first.ptr == end || *first.ptr != '.') return {};
  const auto second = std::from_chars(first.ptr + 1, end, version.minor_number);
  return second.ec == std::errc() ? version : Version();
}

bool lists_name(std::string_view list, std::string_view name) {
  while (!list.empty()) {
    const std::size_t end = std::min(list.find_first_of(" \t\n"), list.size());
    if (list.substr(0, end) == name) return true;
    list.remove_prefix(std::min(end + 1, list.size()));
  }
  return false;
}

}  // namespace clvet::opencl
