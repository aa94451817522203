#include "probes/cli/output.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <system_error>

#include "probes/report/formats.hpp"
#include "probes/system/files.hpp"
#include "probes/system/identity.hpp"

namespace clvet {
namespace {

bool print_to_stdout(std::string_view text) {
  try {
    write_all(STDOUT_FILENO, text, "the output");
    return true;
  } catch (const std::system_error& error) {
    // A reader such as `head` that has had enough needs no complaint.
    if (error.code() != std::errc::broken_pipe) complain(error.what());
    return false;
  }
}

}  // namespace

bool print(std::string_view text, const Options& options) {
  if (options.output.empty() || options.output == "-") return print_to_stdout(text);
  try {
    replace_file(options.output, text);
    return true;
  } catch (const std::system_error& error) {
    print_to_stdout(text);
    complain(std::string(error.what()) + "; the report went to stdout instead");
    return false;
  }
}

Palette palette_for(const Options& options) {
  return {options.output.empty() && isatty(STDOUT_FILENO) != 0 &&
          environment_value("NO_COLOR").empty() && environment_value("TERM") != "dumb"};
}

Report for_saving(const Report& report, const Options& options) {
  return options.redact ? redacted(report, own_identity()) : report;
}

bool print_report(const Report& report, const Options& options) {
  const View view{palette_for(options), options.all, options.verbose || options.calls};
  const auto* format =
      std::find_if(formats.begin(), formats.end(),
                   [&options](const Format& known) { return known.name == options.format; });
  const bool is_saved = options.format != "text" || options.command == "report" ||
                        !(options.output.empty() || options.output == "-");
  if (!is_saved) return print(format->render(report, view), options);
  return print(format->render(for_saving(report, options), view), options);
}

void complain(std::string_view message) {
  std::fputs(indented("clvet: " + std::string(message), 0).c_str(), stderr);
}

}  // namespace clvet
