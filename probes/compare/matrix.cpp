#include "probes/compare/matrix.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "probes/report/device_results.hpp"
#include "probes/report/text_sections.hpp"

namespace clvet {
namespace {

/// A finding about no ICD in particular, such as the loader's, bears on them all if it is an error.
const Finding* gravest_finding(const Report& report, const Icd& icd) {
  const auto is_about = [](const Finding& finding, const Icd& it) {
    return finding.subject == it.id || finding.subject.starts_with(it.id + ':');
  };
  for (const Finding* finding : gravest_first(report.findings)) {
    if (is_about(*finding, icd)) return finding;
    const auto is_its = [&](const Icd& other) { return is_about(*finding, other); };
    if (finding->severity == Severity::error && std::ranges::none_of(report.icds, is_its)) {
      return finding;
    }
  }
  return nullptr;
}

MatrixRow row_for(const Report& report, const Icd& icd) {
  const Finding* finding = gravest_finding(report, icd);
  const bool in_error = finding != nullptr && finding->severity == Severity::error;
  const bool explains = finding != nullptr && (in_error || icd.status != IcdStatus::ok);
  return {
      .architecture = icd.architecture.empty() ? report.host.architecture : icd.architecture,
      .driver = icd.platforms.empty() ? icd.id : icd.platforms.front().name,
      .version = icd.package,
      .os = report.host.os,
      .status = std::string(report.icds.empty() ? "none" : name_of(icd.status)),
      .emulated = !report.host.emulator.empty(),
      .broken = is_broken(icd.status) || in_error,
      .incomplete = !report.complete,
      .finding = explains ? fmt::format("{}: {}", finding->code, finding->message) : icd.message};
}

void add_totals(MatrixRow& row, const DeviceResults& device) {
  for (const SuiteTotals& totals : suite_totals(device)) {
    Tally& tally = row.suites[std::string(totals.suite)];
    tally.passed += totals.count(Outcome::pass);
    tally.failed += totals.new_failures();
    tally.known += totals.known_failures;
    tally.skipped += totals.count(Outcome::skip);
  }
  const auto not_run = static_cast<std::size_t>(std::ranges::count_if(
      device.results, [](const Result* result) { return result->obstacle != Obstacle::none; }));
  if (not_run == 0) return;
  row.incomplete = true;
  if (row.finding.empty()) {
    row.finding = fmt::format("{} could not run: the device was lost, or memory ran out",
                              counted(not_run, "case"));
  }
}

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

void Matrix::add(const Report& report) {
  ++reports_;
  std::set<const MatrixRow*> counted_rows;
  const auto place = [&](const MatrixRow& fresh) -> MatrixRow& {
    const std::vector<std::string> key{fresh.architecture,
                                       fresh.driver,
                                       fresh.version,
                                       fresh.device,
                                       fresh.os,
                                       fresh.status,
                                       fresh.emulated ? "e" : "",
                                       fresh.broken ? "b" : ""};
    MatrixRow& row = rows_.try_emplace(key, fresh).first->second;
    row.incomplete = row.incomplete || fresh.incomplete;
    if (const std::optional<Shards>& shards = report.tool.shards) {
      row.shards[{shards->plan, shards->count}].insert(shards->held.begin(), shards->held.end());
    }
    if (counted_rows.insert(&row).second) ++row.reports;
    return row;
  };
  std::map<std::string_view, MatrixRow*> rows_by_device;
  if (report.icds.empty()) place(row_for(report, {}));
  for (const Icd& icd : report.icds) {
    MatrixRow row = row_for(report, icd);
    const std::vector<DeviceOfIcd> devices = devices_of(icd);
    if (devices.empty()) place(row);
    for (const DeviceOfIcd& listed : devices) {
      row.driver = listed.platform->name;
      row.version = driver_version_of(listed);
      row.device = listed.device->name;
      rows_by_device[listed.device->id] = &place(row);
    }
  }
  for (const DeviceResults& device : results_by_device(report)) {
    add_totals(*rows_by_device.at(device.id), device);
  }
}

std::vector<MatrixRow> Matrix::rows() const {
  std::vector<MatrixRow> rows;
  rows.reserve(rows_.size());
  for (const auto& entry : rows_) {
    MatrixRow& row = rows.emplace_back(entry.second);
    for (const auto& [run, held] : row.shards)
      row.incomplete = row.incomplete || held.size() != run.second;
  }
  return rows;
}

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
