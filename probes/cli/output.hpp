// Where results and complaints go.
#pragma once

#include <string_view>

#include "probes/cli/options.hpp"
#include "probes/text/wording.hpp"

namespace clvet {

/// To `--output`, or else to stdout. If the file cannot be written, the text goes to stdout so
/// that it is not lost. False, after a complaint, when it did not go where it should.
bool print(std::string_view text, const Options& options);

/// Colours if the output is a terminal that wants them.
Palette palette_for(const Options& options);

/// Without what is private, unless `--no-redact` was given.
Report for_saving(const Report& report, const Options& options);

/// In the chosen format. Only text on a terminal, which is for the user's own eyes, is not
/// redacted.
bool print_report(const Report& report, const Options& options);

/// `clvet: MESSAGE` on stderr.
void complain(std::string_view message);
/// What `complain` prints: redacted, unless stderr is a terminal.
std::string complaint(std::string_view message);

}  // namespace clvet
