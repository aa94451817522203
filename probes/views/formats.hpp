// The output formats: each is a view of the report.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "probes/report/report.hpp"
#include "probes/text/wording.hpp"

namespace clvet {

/// How much a format for people shows, and how.
struct View {
  Palette palette;
  bool every_property = false;
  bool every_result = false;
};

std::string as_text(const Report& report, const View& view);
std::string as_json(const Report& report, const View& view);
std::string as_junit(const Report& report, const View& view);
std::string as_tap(const Report& report, const View& view);
std::string as_markdown(const Report& report, const View& view);
std::string as_html(const Report& report, const View& view);

struct Format {
  std::string_view name;
  std::string (*render)(const Report&, const View&);
};

inline constexpr std::array formats{Format{"text", as_text},         Format{"json", as_json},
                                    Format{"junit", as_junit},       Format{"tap", as_tap},
                                    Format{"markdown", as_markdown}, Format{"html", as_html}};

/// For `--list`, whose output is no report.
std::string names_as_json(const std::vector<std::string>& names);

}  // namespace clvet
