#include "suites/opencl/harness/name_list.hpp"

#include <cctype>
#include <string>

#include "suites/framework/expect.hpp"
#include "suites/opencl/calls/version.hpp"

namespace clvet::opencl {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

bool is_space(char letter) { return letter == ' ' || letter == '\t' || letter == '\n'; }

bool is_in_name(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == '.';
}

std::string name_of(char separator) {
  if (separator == ',') return "a comma";
  if (separator == ';') return "a semicolon";
  const auto byte = static_cast<unsigned char>(separator);
  return std::isgraph(byte) != 0 ? fmt::format("`{}`", separator)
                                 : fmt::format("the byte {:#04x}", byte);
}

std::string fault_of(std::string_view list, std::string_view name) {
  for (std::size_t at = list.find(name); at != nowhere; at = list.find(name, at + 1)) {
    const char before = at == 0 ? ' ' : list[at - 1];
    const char after = at + name.size() == list.size() ? ' ' : list[at + name.size()];
    const bool runs_on = is_in_name(after) && is_in_name(name.back());
    if (runs_on || is_in_name(before)) continue;
    if (before == '(') return fmt::format("which must give {} with nothing around it", name);
    if (is_in_name(after)) return fmt::format("which has no space after {}", name);
    return fmt::format("which has {} {} {}, where only a space may separate names",
                       name_of(is_space(after) ? before : after),
                       is_space(after) ? "before" : "after", name);
  }
  std::string packed(list);
  std::erase_if(packed, is_space);
  const std::size_t arguments = name.find('(');
  if (arguments != nowhere && packed.find(name) != nowhere) {
    return fmt::format("which has spaces inside {} that its declaration lacks", name);
  }
  if (arguments != nowhere && packed.find(name.substr(0, arguments + 1)) != nowhere) {
    return fmt::format("which gives {} other arguments than {}", name.substr(0, arguments),
                       name.substr(arguments));
  }
  return fmt::format("which lacks {}", name);
}

}  // namespace

void expect_listed(std::string_view what, std::string_view list, std::string_view name) {
  if (lists_name(list, name)) return;
  // A list of extensions would bury the fault.
  constexpr std::size_t longest_shown = 120;
  const std::string shown = list.size() > longest_shown ? "a long list" : fmt::format("`{}`", list);
  fail("{} is {}, {}", what, shown, fault_of(list, name));
}

}  // namespace clvet::opencl
