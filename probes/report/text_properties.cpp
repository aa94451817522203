#include "probes/report/text_properties.hpp"

#include <fmt/core.h>

#include "probes/report/wording.hpp"

namespace clvet {
namespace {

struct ValueText {
  std::string operator()(const QueryError& value) const { return "error: " + value.error; }
  std::string operator()(bool value) const { return value ? "yes" : "no"; }
  std::string operator()(std::uint64_t value) const { return std::to_string(value); }
  std::string operator()(const std::string& value) const { return value; }
  template <typename T>
  std::string operator()(const std::vector<T>& values) const {
    std::vector<std::string> parts;
    parts.reserve(values.size());
    for (const T& value : values) parts.push_back((*this)(value));
    return join(parts, ", ");
  }
};

}  // namespace

std::string properties_text(const Properties& properties, std::size_t indent) {
  std::string text;
  for (const Property& entry : properties.entries) {
    text += fmt::format("{:{}}{:<48} {}\n", "", indent, printable(entry.name),
                        printable(std::visit(ValueText(), entry.value)));
  }
  return text;
}

std::string image_formats_text(const Properties& image_formats, std::size_t indent) {
  return properties_text(image_formats, indent);
}

}  // namespace clvet
