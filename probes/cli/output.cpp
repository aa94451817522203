#include "probes/cli/output.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <system_error>

#include "probes/system/files.hpp"
#include "probes/system/identity.hpp"
#include "probes/views/formats.hpp"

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
  // What stays on the user's screen is of most use as it is. Anything else may end in a bug.
  const bool is_on_screen = options.format == "text" && options.command != "report" &&
                            (options.output.empty() || options.output == "-") &&
                            isatty(STDOUT_FILENO) != 0;
  if (is_on_screen) return print(format->render(report, view), options);
  return print(format->render(for_saving(report, options), view), options);
}

std::string complaint(std::string_view message) {
  const std::string text =
      isatty(STDERR_FILENO) != 0 ? std::string(message) : Redactor(own_identity())(message);
  return indented("clvet: " + text, 0);
}

void complain(std::string_view message) { std::fputs(complaint(message).c_str(), stderr); }

}  // namespace clvet
