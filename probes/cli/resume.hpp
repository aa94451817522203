// `--journal` and `--resume`: how a run was started, and starting it again from that.
#pragma once

#include <optional>

#include "probes/cli/invocation.hpp"

namespace clvet {

/// Opens the run's journal, if it has one, once the report has its devices. Throws UsageError if
/// a resumed run does not have the clvet, the drivers, the devices or the shard's cases that it
/// had before.
void open_journal(std::optional<Journal>& journal, const Invocation& invocation,
                  const Expectations& expectations);

/// Throws UsageError.
SavedJournal read_journal(const std::string& path);

/// Goes back to the journal's folder and variables, and gives its options, with those of `given`
/// that leave the results alone. Throws UsageError for any that would not.
Options restore_run(const Options& given, const RunStart& start);

}  // namespace clvet
