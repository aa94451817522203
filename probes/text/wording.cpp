#include "probes/text/wording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>

namespace clvet {
namespace {

bool is_displayable(char32_t code) {
  const bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
  const bool layout = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069) ||
                      code == 0x200e || code == 0x200f || code == 0x061c || code == 0xfeff;
  const bool hidden = code == 0x200b || (code >= 0x2060 && code <= 0x206f) ||
                      (code >= 0xfff9 && code <= 0xfffb) || (code >= 0xe0000 && code <= 0xe007f);
  // XML forbids some of the noncharacters, and HTML all.
  const bool invalid = (code >= 0xd800 && code < 0xe000) || code > 0x10ffff ||
                       (code & 0xfffeU) == 0xfffe || (code >= 0xfdd0 && code <= 0xfdef);
  return !control && !layout && !hidden && !invalid;
}

/// The length of the displayable UTF-8 character that starts the text, or 0.
std::size_t displayable_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length == 0) return is_displayable(lead) ? 1 : 0;
  if (length == 1 || length > 4 || length > text.size()) return 0;
  char32_t code = lead & (0x7fU >> length);
  for (std::size_t i = 1; i < length; ++i) {
    const auto next = static_cast<unsigned char>(text[i]);
    if ((next & 0xc0U) != 0x80) return 0;
    code = (code << 6U) | (next & 0x3fU);
  }
  constexpr std::array<char32_t, 5> least{0, 0, 0x80, 0x800, 0x10000};
  return code >= least[length] && is_displayable(code) ? length : 0;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const std::size_t length = displayable_length(text);
    if (length != 0) {
      shown += text.substr(0, length);
    } else {
      shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return shown;
}

std::string indented(std::string_view text, std::size_t indent) {
  std::string shown;
  for (std::string& line : split(text, '\n')) {
    std::replace(line.begin(), line.end(), '\t', ' ');
    if (!line.empty()) shown += std::string(indent, ' ') + printable(line) + '\n';
  }
  return shown;
}

std::string shortened(std::string_view text, std::size_t most) {
  if (text.size() <= most) return std::string(text);
  const auto character_at = [text](std::size_t at) {
    for (int back = 0; back < 3 && at > 0 && (text[at] & 0xc0) == 0x80; ++back) --at;
    return at;
  };
  return fmt::format("{} ... {}", text.substr(0, character_at(most / 2)),
                     text.substr(character_at(text.size() - most / 2 - 1)));
}

std::string shell_word(std::string_view text) {
  constexpr std::string_view plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:@,=";
  if (!text.empty() && text.find_first_not_of(plain) == std::string_view::npos) {
    return std::string(text);
  }
  // A command substitution would drop final newlines.
  const std::string_view body = text.substr(0, text.find_last_not_of('\n') + 1);
  if (printable(body) == body) return "'" + join(split(text, '\''), "'\\''") + "'";
  std::string escaped;
  for (const char byte : body) {
    const bool is_plain = byte != '-' && plain.find(byte) != std::string_view::npos;
    escaped +=
        is_plain ? std::string(1, byte) : fmt::format("\\{:03o}", static_cast<unsigned char>(byte));
  }
  return fmt::format("\"$(printf '{}')\"{}", escaped,
                     body == text ? "" : shell_word(text.substr(body.size())));
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string byte_size(std::uint64_t bytes) {
  constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  auto value = static_cast<double>(bytes);
  std::size_t unit = 0;
  for (; value >= 1024; ++unit) value /= 1024;
  return fmt::format("{:.4g} {}", value, units.at(unit));
}

std::string lower_case(std::string text) {
  for (char& letter : text)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return text;
}

std::string single_spaced(std::string_view text) {
  std::string spaced(text);
  std::replace(spaced.begin(), spaced.end(), '\t', ' ');
  std::vector<std::string> words = split(spaced, ' ');
  std::erase(words, "");
  return join(words, " ");
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (i != 0) text += separator;
    text += parts[i];
  }
  return text;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    parts.emplace_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.emplace_back(text);
  return parts;
}

std::string Palette::paint(std::string_view code, std::string_view text) const {
  return enabled ? fmt::format("\x1b[{}m{}\x1b[0m", code, text) : std::string(text);
}

}  // namespace clvet
