// clvet bench: measurements, each with its output verified.
#include <fmt/core.h>

#include <algorithm>
#include <system_error>

#include "probes/cli/commands.hpp"
#include "probes/cli/invocation.hpp"
#include "probes/system/files.hpp"

namespace clvet {
namespace {

std::string as_pgm(const Picture& picture) {
  return fmt::format("P5\n{} {}\n255\n", picture.width, picture.height)
      .append(picture.greys.begin(), picture.greys.end());
}

/// The first device's picture. Gives what went wrong, if anything did.
std::string save_picture(const Report& report, const std::string& path) {
  const auto drawn = std::ranges::find_if(report.measurements, [](const DeviceMeasurement& it) {
    return it.figure.picture.has_value();
  });
  if (drawn == report.measurements.end()) {
    return "no picture was saved: it is drawn by `clvet bench mandelbrot/kernel`, when that passes";
  }
  try {
    replace_file(path, as_pgm(*drawn->figure.picture));
    return "";
  } catch (const std::system_error& error) {
    return error.what();
  }
}

void measure_devices(Invocation& invocation, const CaseSelection& selection) {
  check_devices(invocation, selection);
  if (invocation.options.picture.empty()) return;
  const std::string failure = save_picture(invocation.report, invocation.options.picture);
  if (failure.empty()) return;
  invocation.remarks.push_back(failure);
  // With no device or with a failure, the exit code has something better to say.
  invocation.output_lost = judge(invocation.report).code == ExitCode::ok;
}

}  // namespace

ExitCode bench_command(const Options& options) {
  const CaseSelection selection{
      .benchmarks = true, .level = options.level, .patterns = options.patterns};
  if (options.list_cases) return list_cases(options, selection);
  return with_probes(options,
                     [&](Invocation& invocation) { measure_devices(invocation, selection); });
}

}  // namespace clvet
