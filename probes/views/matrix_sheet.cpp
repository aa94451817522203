// A matrix as tables.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "probes/views/comparisons.hpp"

namespace clvet {
namespace {

Cell cell_of(const Tally& tally) {
  const std::uint64_t ran = tally.passed + tally.failed + tally.known;
  if (tally.failed != 0) return {fmt::format("{} of {} fail", tally.failed, ran), Tone::bad};
  if (tally.known != 0) return {fmt::format("{} of {} known", tally.known, ran), Tone::doubtful};
  return ran == 0 ? Cell{"skipped"} : Cell{fmt::format("{} pass", ran), Tone::good};
}

bool fails(const MatrixRow& row) {
  return row.broken ||
         std::ranges::any_of(row.suites, [](const auto& it) { return it.second.failed != 0; });
}

Cell state_of(const MatrixRow& row) {
  if (fails(row)) return {row.status == "ok" ? "fails" : row.status, Tone::bad};
  if (row.incomplete) return {"incomplete", Tone::bad};
  if (row.device.empty()) return {row.status == "none" ? "no ICD" : "no device", Tone::plain, true};
  if (row.suites.empty()) return {"listed", Tone::plain, true};
  const auto has = [&row](std::uint64_t Tally::*count) {
    return std::ranges::any_of(row.suites,
                               [count](const auto& it) { return it.second.*count != 0; });
  };
  if (has(&Tally::passed)) return {"works", Tone::good};
  return {has(&Tally::known) ? "known failures only" : "all skipped", Tone::doubtful, true};
}

Cell verdict_of(const std::vector<MatrixRow>& rows, std::size_t reports) {
  const auto failing = std::ranges::count_if(rows, fails);
  const auto incomplete = std::ranges::count_if(rows, &MatrixRow::incomplete);
  return {fmt::format("{} from {}; {} failing{}.", counted(rows.size(), "row"),
                      counted(reports, "report"), failing,
                      incomplete == 0 ? "" : fmt::format(", {} incomplete", incomplete)),
          failing + incomplete == 0 ? Tone::good : Tone::bad};
}

}  // namespace

Sheet sheet_of(const Matrix& matrix) {
  // A file that names thousands of suites must not multiply them by every row.
  constexpr std::size_t most_suites = 64;
  const std::vector<MatrixRow> rows = matrix.rows();
  std::set<std::string> suites;
  for (const MatrixRow& row : rows) {
    for (const auto& entry : row.suites) {
      if (suites.size() < most_suites) suites.insert(entry.first);
    }
  }
  Table drivers{"Drivers", {"architecture", "driver", "device", "system", "reports", "state"}};
  Table results{"Suites", {"architecture", "driver", "device"}};
  results.head.insert(results.head.end(), suites.begin(), suites.end());
  results.remark = "Known: the expectations allow these failures. Skipped cases are not counted.";
  Table causes{"Causes", {"architecture", "driver", "finding"}};
  for (const MatrixRow& row : rows) {
    const Cell architecture{row.architecture + (row.emulated ? " (emulated)" : "")};
    const Cell driver{single_spaced(row.driver + ' ' + row.version)};
    drivers.rows.push_back({architecture,
                            driver,
                            {row.device},
                            {row.os},
                            {std::to_string(row.reports)},
                            state_of(row)});
    if (!row.finding.empty()) causes.rows.push_back({architecture, driver, {row.finding}});
    if (row.suites.empty()) continue;
    results.rows.push_back({architecture, driver, {row.device}});
    for (const std::string& suite : suites) {
      const auto tally = row.suites.find(suite);
      results.rows.back().push_back(tally == row.suites.end() ? Cell{"-"} : cell_of(tally->second));
    }
  }
  Sheet sheet{"clvet matrix", verdict_of(rows, matrix.reports()), {}, {drivers, results, causes}};
  std::erase_if(sheet.tables, [](const Table& table) { return table.rows.empty(); });
  return sheet;
}

}  // namespace clvet
