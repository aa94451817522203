// clvet matrix: architectures × drivers × suites.
#include <algorithm>
#include <deque>
#include <filesystem>
#include <future>
#include <thread>
#include <utility>

#include "probes/cli/commands.hpp"
#include "probes/cli/output.hpp"
#include "probes/cli/report_files.hpp"
#include "probes/views/comparisons.hpp"

namespace clvet {
namespace {

/// A pipe waits for its turn: it may never end, and an earlier file's error must not wait for it.
std::future<Report> start_reading(const std::string& path) {
  std::error_code ignored;
  const bool ends = path != "-" && std::filesystem::is_regular_file(path, ignored);
  return std::async(ends ? std::launch::async | std::launch::deferred : std::launch::deferred,
                    read_report, path);
}

}  // namespace

ExitCode matrix_command(const Options& options) {
  Matrix matrix;
  const std::size_t readers = std::clamp(std::thread::hardware_concurrency(), 1U, 4U);
  std::deque<std::future<Report>> reading;
  for (auto next = options.reports.begin(); next != options.reports.end() || !reading.empty();) {
    while (next != options.reports.end() && reading.size() < readers) {
      reading.push_back(start_reading(*next++));
    }
    Report report = reading.front().get();
    reading.pop_front();
    // No text of a result is shown, and redacting them all would take most of the time.
    std::vector<Result> results = std::exchange(report.results, {});
    report = for_saving(report, options);
    report.results = std::move(results);
    matrix.add(report);
  }
  const std::string text = options.format == "json"
                               ? json_of(matrix)
                               : sheet_in(options.format, sheet_of(matrix), palette_for(options));
  // As with `show`, the reports' own failures are in what is printed.
  return print(text, options) ? ExitCode::ok : ExitCode::incomplete;
}

}  // namespace clvet
