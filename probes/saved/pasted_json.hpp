// A report or a journal inside other text: between Markdown's fences, or quoted in a mail.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace clvet {

/// Its JSON alone, on the lines where it was; nothing if the text holds none. Throws BadFile if it
/// holds several, or is a mail whose encoding has changed it.
std::optional<std::string> pasted_json(std::string_view text);

}  // namespace clvet
