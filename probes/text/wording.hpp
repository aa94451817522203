// Text for people, in which what drivers and users wrote stays inert.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace clvet {

/// One line that a terminal only displays: control characters, invalid UTF-8 and the marks that
/// reorder text become escapes such as `\x1b`.
std::string printable(std::string_view text);

/// Each line of the text, printable, after `indent` spaces and with its newline.
std::string indented(std::string_view text, std::size_t indent);

/// The text, or about `most` bytes of its start and its end.
std::string shortened(std::string_view text, std::size_t most);

/// One word for a POSIX shell, quoted only if it must be.
std::string shell_word(std::string_view text);

/// `1 case`, `2 cases`.
std::string counted(std::size_t count, std::string_view noun);

/// `512 B`, `1.5 GiB`.
std::string byte_size(std::uint64_t bytes);

std::string lower_case(std::string text);

/// Without spaces or tabs at either end, and with one space for each run of them.
std::string single_spaced(std::string_view text);

std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::vector<std::string> split(std::string_view text, char separator);

/// Colours for a terminal, or nothing. Words always say what the colour says.
struct Palette {
  bool enabled = false;

  std::string bad(std::string_view text) const { return paint("1;31", text); }
  std::string good(std::string_view text) const { return paint("1;32", text); }
  std::string doubtful(std::string_view text) const { return paint("1;33", text); }
  std::string strong(std::string_view text) const { return paint("1", text); }

 private:
  std::string paint(std::string_view code, std::string_view text) const;
};

}  // namespace clvet
