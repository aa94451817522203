// A verdict over tables: what `diff` and `matrix` show, in any format but JSON.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "probes/text/markup.hpp"
#include "probes/text/wording.hpp"

namespace clvet {

/// No text here is escaped yet.
struct Cell {
  std::string text;
  Tone tone = Tone::plain;
  /// Its row tells of nothing that ran.
  bool untested = false;
};

struct Table {
  std::string title;
  Cells head;
  std::vector<std::vector<Cell>> rows;
  std::string remark;
};

struct Sheet {
  std::string title;
  Cell verdict;
  std::vector<std::string> remarks;
  std::vector<Table> tables;
};

/// In JUnit and TAP each row is a test, which fails if one of its cells is bad, and is otherwise
/// skipped if one is untested.
std::string sheet_in(std::string_view format, const Sheet& sheet, const Palette& palette);

}  // namespace clvet
