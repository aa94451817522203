// Text files as editors and mail programs leave them.
#pragma once

#include <string>
#include <string_view>

namespace clvet {

/// UTF-8 with `\n` line ends, plain spaces and no byte order mark, from that or from UTF-16.
std::string saved_text(std::string_view bytes);

}  // namespace clvet
