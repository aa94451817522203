// clvet matrix: architectures × drivers × suites.
#include "probes/compare/matrix.hpp"

#include <utility>

#include "probes/cli/commands.hpp"
#include "probes/cli/output.hpp"
#include "probes/cli/report_files.hpp"

namespace clvet {

ExitCode matrix_command(const Options& options) {
  Matrix matrix;
  for (const std::string& path : options.reports) {
    Report report = read_report(path);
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
