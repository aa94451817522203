// Markdown, XML and HTML in which what drivers and users wrote stays inert text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clvet {

using Cells = std::vector<std::string>;

/// One line, for prose, a heading or a table's cell. A word that a forge could take for markup, a
/// link, a mention or a command becomes a code span, since a backslash stops only the first.
std::string markdown_text(std::string_view text);

/// The whole text as a code span, for the same places.
std::string markdown_code(std::string_view text);

/// A fenced block with its last newline, or nothing for an empty text. It must start its line.
std::string markdown_block(std::string_view text);

/// The cells are Markdown already. Columns are padded, so that it reads well in a mail too.
std::string markdown_table(const Cells& head, const std::vector<Cells>& rows);

/// One line, for an element or a quoted attribute of XML 1.0 or HTML.
std::string xml_text(std::string_view text);

/// The same with its line breaks, for `<pre>` and the like.
std::string xml_lines(std::string_view text);

/// `<tag class="classes">inner</tag>`. `inner` is markup already.
std::string element(std::string_view tag, std::string_view inner, std::string_view classes = "");

/// The cells are HTML already. A table that is wider than the page scrolls by itself.
std::string html_table(const Cells& head, const std::vector<Cells>& rows);

enum class Tone { good, bad, doubtful, plain };

/// The text in the tone's colour, after a sign that says the same as the colour.
std::string html_mark(Tone tone, std::string_view text);

/// The sentence that a page opens with.
std::string html_verdict(Tone tone, std::string_view sentence);

}  // namespace clvet
