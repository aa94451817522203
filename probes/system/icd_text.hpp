// What the author of an .icd file meant, where a loader takes every byte literally.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clvet {

/// What may have been meant as the library's name, the likeliest first: each line, and then each
/// word that looks like a library's, without encoding marks, comments, spaces or quotes.
std::vector<std::string> names_meant_in(std::string_view bytes);

/// What sets the name that a loader reads apart from the one that was meant, such as "its line
/// ends in a carriage return".
std::string flaw_in(std::string_view bytes, std::string_view read, std::string_view meant);

/// Whether it is text that holds nothing but blanks and comments.
bool is_blank(std::string_view bytes);

/// Whether it holds `.so` at its end or before a version.
bool looks_like_library(std::string_view name);

}  // namespace clvet
