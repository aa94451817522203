#include "probes/text/saved_text.hpp"

#include <cstddef>

namespace clvet {
namespace {

void append_utf8(std::string& text, char32_t code) {
  const unsigned more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  const unsigned lead = more == 0 ? 0 : 0xff80U >> more;
  text += static_cast<char>(lead | (code >> (6 * more)));
  for (unsigned i = more; i-- > 0;) text += static_cast<char>(0x80U | ((code >> (6 * i)) & 0x3fU));
}

std::string from_utf16(std::string_view bytes, std::size_t high_byte) {
  const auto unit = [&](std::size_t at) -> char32_t {
    return static_cast<unsigned char>(bytes[at + high_byte]) * 256U +
           static_cast<unsigned char>(bytes[at + 1 - high_byte]);
  };
  std::string text;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    char32_t code = unit(at);
    if (code >> 10U == 0x36 && at + 3 < bytes.size() && unit(at + 2) >> 10U == 0x37) {
      at += 2;
      code = 0x10000 + ((code & 0x3ffU) << 10U) + (unit(at) & 0x3ffU);
    }
    append_utf8(text, code);
  }
  return text;
}

std::string replaced(std::string_view text, std::string_view old, std::string_view with) {
  std::string result;
  for (std::size_t at = 0; (at = text.find(old)) != std::string_view::npos;) {
    result.append(text.substr(0, at)).append(with);
    text.remove_prefix(at + old.size());
  }
  return result.append(text);
}

}  // namespace

std::string saved_text(std::string_view bytes) {
  std::string text(bytes);
  // Without a mark, UTF-16 shows in the zero byte of its first character.
  if (bytes.starts_with("\xff\xfe") || (bytes.size() > 1 && bytes[0] != 0 && bytes[1] == 0)) {
    text = from_utf16(bytes, 1);
  } else if (bytes.starts_with("\xfe\xff") ||
             (bytes.size() > 1 && bytes[0] == 0 && bytes[1] != 0)) {
    text = from_utf16(bytes, 0);
  }
  // Files that were joined have marks in their middle too.
  text = replaced(replaced(text, "\xef\xbb\xbf", ""), "\xc2\xa0", " ");
  return replaced(replaced(text, "\r\n", "\n"), "\r", "\n");
}

}  // namespace clvet
