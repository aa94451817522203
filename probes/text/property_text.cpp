#include "probes/text/property_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "probes/text/wording.hpp"

namespace clvet {
namespace {

constexpr std::size_t name_width = 47;
constexpr std::size_t value_width = 66;

using Words = std::vector<std::string>;

bool ends_with_any(std::string_view name, std::initializer_list<std::string_view> endings) {
  return std::ranges::any_of(endings, [name](auto ending) { return name.ends_with(ending); });
}

bool counts_bytes(std::string_view name) {
  return ends_with_any(
      name, {"_MEM_SIZE", "_ALLOC_SIZE", "_CACHE_SIZE", "_CONSTANT_BUFFER_SIZE", "_PARAMETER_SIZE",
             "_PRINTF_BUFFER_SIZE", "_VARIABLE_SIZE", "_TOTAL_SIZE", "_PACKET_SIZE",
             "_ON_DEVICE_PREFERRED_SIZE", "_ON_DEVICE_MAX_SIZE", "_CONSTANT_BUFFER_SIZE_AMD",
             "_MEM_SIZE_PER_COMPUTE_UNIT_AMD"});
}

bool is_known_in_hex(std::string_view name) {
  return ends_with_any(name, {"_VENDOR_ID", "_PCIE_ID_AMD", "_ID_INTEL", "_MASK_KHR",
                              "_BITFIELD_ARM", "_JOB_SLOTS_ARM"});
}

/// A value as the words between which its line may break.
struct WordsOf {
  std::string_view name;

  Words operator()(const QueryError& value) const { return {"error: " + value.error}; }
  Words operator()(bool value) const { return {value ? "yes" : "no"}; }

  Words operator()(std::uint64_t value) const {
    Words words{std::to_string(value)};
    if (counts_bytes(name) && value >= 1024) words.push_back("(" + byte_size(value) + ")");
    if (is_known_in_hex(name)) words.push_back(fmt::format("({:#x})", value));
    return words;
  }

  Words operator()(const std::string& value) const {
    if (name.ends_with("_BUILT_IN_KERNELS")) return split(value, ';');
    return ends_with_any(name, {"_EXTENSIONS", "_IL_VERSION"}) ? split(value, ' ') : Words{value};
  }

  Words operator()(Words values) const {
    for (std::size_t i = 0; i + 1 < values.size(); ++i) values[i] += ',';
    return values;
  }

  Words operator()(const std::vector<std::uint64_t>& values) const {
    Words numbers;
    for (const std::uint64_t value : values) numbers.push_back(std::to_string(value));
    return (*this)(std::move(numbers));
  }
};

/// At least one line.
Words wrapped(Words words) {
  std::erase(words, "");
  if (words.empty()) return {"(none)"};
  Words lines;
  for (const std::string& word : words) {
    const std::string shown = printable(word);
    if (lines.empty() || lines.back().size() + 1 + shown.size() > value_width) {
      lines.push_back(shown);
    } else {
      lines.back() += ' ' + shown;
    }
  }
  return lines;
}

struct Access {
  std::string_view name;
  char letter;
};
constexpr std::array<Access, 4> accesses{
    {{"read-only", 'r'}, {"write-only", 'w'}, {"read-write", 'b'}, {"kernel-read-and-write", 'k'}}};

/// Each format that some list holds, with its accesses for each image type.
class FormatGrid {
 public:
  /// False if the entry is no list of formats, such as a query that failed.
  bool add(const Property& entry) {
    const auto* formats = std::get_if<Words>(&entry.value);
    const Words parts = split(entry.name, '/');
    const auto* access = std::ranges::find(accesses, parts.back(), &Access::name);
    if (formats == nullptr || access == accesses.end()) return false;
    if (std::ranges::count(types_, parts.front()) == 0) types_.push_back(parts.front());
    for (const std::string& format : *formats) {
      std::string& cell = rows_[format].try_emplace(parts.front(), empty_cell).first->second;
      cell[static_cast<std::size_t>(access - accesses.begin())] = access->letter;
    }
    return true;
  }

  std::string text(std::size_t indent) const {
    if (types_.empty()) return "";
    if (rows_.empty()) return line(indent, "image formats", {"(none)"});
    std::string text = line(indent, "image formats", types_);
    for (const auto& [format, cells] : rows_) {
      Words shown;
      for (const std::string& type : types_) {
        shown.push_back(cells.contains(type) ? cells.at(type) : empty_cell);
      }
      text += line(indent, "  " + format, shown);
    }
    Words legend;
    for (const auto& [name, letter] : accesses)
      legend.push_back(fmt::format("{} {}", letter, name));
    return text + indented(join(legend, ", "), indent + 2);
  }

 private:
  static constexpr const char* empty_cell = "----";

  static std::string line(std::size_t indent, const std::string& title, const Words& cells) {
    std::string text = fmt::format("{:<{}}", title, name_width);
    for (const std::string& cell : cells) text += fmt::format(" {:<10}", cell);
    return indented(text.erase(text.find_last_not_of(' ') + 1), indent);
  }

  Words types_;
  std::map<std::string, std::map<std::string, std::string>> rows_;
};

}  // namespace

std::string value_text(const Property& property) {
  const std::string text =
      single_spaced(join(std::visit(WordsOf{property.name}, property.value), " "));
  return text.empty() ? "(none)" : text;
}

std::string properties_text(const Properties& properties, std::size_t indent) {
  std::string text;
  for (const Property& entry : properties.entries) {
    std::string title = printable(entry.name);
    for (const std::string& line : wrapped(std::visit(WordsOf{entry.name}, entry.value))) {
      text += fmt::format("{:{}}{:<{}} {}\n", "", indent, title, name_width, line);
      title.clear();
    }
  }
  return text;
}

std::string image_formats_text(const Properties& image_formats, std::size_t indent) {
  FormatGrid grid;
  Properties others;
  for (const Property& entry : image_formats.entries) {
    if (!grid.add(entry)) others.entries.push_back({"image formats of " + entry.name, entry.value});
  }
  return grid.text(indent) + properties_text(others, indent);
}

}  // namespace clvet
