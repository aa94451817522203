// The frame of every HTML page.
#pragma once

#include <string>
#include <string_view>

namespace clvet {

/// A whole page around HTML, with the title as its heading, and page.css and page.js inside it.
/// Its policy lets nothing else load or run, `style` attributes included: use page.css's classes.
std::string html_page(std::string_view title, std::string_view body);

}  // namespace clvet
