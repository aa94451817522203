#include "probes/system/icd_text.hpp"

#include <algorithm>
#include <array>

#include "probes/text/wording.hpp"

namespace clvet {
namespace {

constexpr std::string_view utf8_mark = "\xef\xbb\xbf";
constexpr std::string_view blanks = " \t\v\f";
/// A word processor's or a web page's marks, spaces and quotes, and DOS's end of file.
constexpr std::array<std::string_view, 9> invisible{
    utf8_mark, "\xc2\xa0", "\u200b", "\u2018", "\u2019", "\u201c", "\u201d", "\x1a", "\\n"};

bool holds(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

constexpr std::string_view zero_byte{"\0", 1};

/// UTF-16 or UTF-32, with or without a mark.
bool is_wide(std::string_view bytes) {
  return bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff") ||
         (bytes.size() >= 8 && holds(bytes.substr(0, 2), zero_byte) &&
          holds(bytes.substr(2, 2), zero_byte));
}

std::string plain_text(std::string_view bytes) {
  std::string text(bytes);
  if (is_wide(bytes)) {
    std::erase_if(text, [](char byte) { return byte == '\0' || byte == '\xff' || byte == '\xfe'; });
  }
  for (const std::string_view mark : invisible) {
    for (std::size_t at = 0; (at = text.find(mark, at)) != std::string::npos;) {
      text.replace(at, mark.size(), 1, ' ');
    }
  }
  std::ranges::replace_if(
      text, [](char byte) { return byte == '\r' || byte == '\0'; }, '\n');
  return text;
}

std::string trimmed(const std::string& line) {
  constexpr std::string_view wrapping = " \t\v\f\"'`";
  const std::size_t start = line.find_first_not_of(wrapping);
  if (start == std::string::npos) return "";
  return line.substr(start, line.find_last_not_of(wrapping) + 1 - start);
}

bool is_comment(std::string_view line) {
  return line.starts_with('#') || line.starts_with(';') || line.starts_with("// ");
}

std::vector<std::string> library_words(std::string line) {
  constexpr std::string_view separators = " \t\"'`=:;,#{}[]()<>";
  std::ranges::replace_if(
      line,
      [=](char byte) {
        return holds(separators, {&byte, 1});
      },
      ' ');
  std::ranges::replace(line, '\\', '/');
  std::vector<std::string> words = split(line, ' ');
  std::erase_if(words, [](const std::string& word) { return !looks_like_library(word); });
  return words;
}

}  // namespace

std::vector<std::string> names_meant_in(std::string_view bytes) {
  std::vector<std::string> names;
  for (const std::string& whole_line : split(plain_text(bytes), '\n')) {
    const std::string line = trimmed(whole_line);
    if (line.empty() || is_comment(line)) continue;
    names.push_back(line);
    for (const std::string& word : library_words(line)) {
      if (word != line) names.push_back(word);
    }
  }
  std::erase_if(names, [](const std::string& name) { return printable(name) != name; });
  return names;
}

std::string flaw_in(std::string_view bytes, std::string_view read, std::string_view meant) {
  if (is_wide(bytes)) return "it is encoded as UTF-16 or UTF-32";
  if (bytes.starts_with(utf8_mark)) return "it starts with a byte order mark (BOM)";
  const std::size_t at = read.find(meant);
  if (at == std::string_view::npos || holds(read.substr(0, at), "\n")) {
    if (!holds(bytes, "\n")) return "it does not spell the library's name as the linker does";
    return is_comment(trimmed(std::string(read))) ? "it starts with a comment"
                                                  : "the library is not on its first line";
  }
  const std::string around = std::string(read.substr(0, at)) += read.substr(at + meant.size());
  if (holds(around, "\r")) return "its line ends in a carriage return";
  if (holds(around, "\n")) return "it has more than one line";
  if (holds(around, "#")) return "a comment follows the library's name";
  if (holds(around, "\"") || holds(around, "'")) return "the library's name is in quotes";
  if (around.find_first_not_of(blanks) != std::string::npos) {
    return "its line holds more than the library's name";
  }
  return std::string(holds(around, "\t") ? "a tab" : "a space") +
         (at == 0 ? " follows" : " precedes") + " the library's name";
}

bool is_blank(std::string_view bytes) {
  const auto says_nothing = [](const std::string& line) {
    return trimmed(line).empty() || is_comment(trimmed(line));
  };
  return (is_wide(bytes) || !holds(bytes, zero_byte)) &&
         std::ranges::all_of(split(plain_text(bytes), '\n'), says_nothing);
}

bool looks_like_library(std::string_view name) {
  const std::size_t at = name.rfind(".so");
  return at != std::string_view::npos && at != 0 &&
         name.find_first_not_of("0123456789.", at + 3) == std::string_view::npos;
}

}  // namespace clvet
