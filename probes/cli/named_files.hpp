// The files that a command line names, checked together before anything is read or written.
#pragma once

#include "probes/cli/options.hpp"

namespace clvet {

/// Throws UsageError if an output would spoil an input or another output, and std::system_error if
/// one plainly cannot be written.
void check_named_files(const Options& options);

}  // namespace clvet
