// Journals read back, however their run ended. docs/large-runs.md describes the format.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "probes/saved/saved_report.hpp"

namespace clvet {

inline constexpr std::uint64_t journal_version = 1;

/// How a run was started: all that it takes to start it again.
struct RunStart {
  std::vector<std::string> arguments;
  /// The working folder.
  std::string folder;
  /// The variables that choose drivers and devices.
  std::map<std::string, std::string> environment;
  /// In the form of a file, since the files may change or have been pipes.
  std::optional<std::string> expectations;
  /// The texts above are redacted, in the way that `restored` undoes. This is a short digest of the
  /// arguments and the folder as they were: restored elsewhere, they might name other files.
  std::string restores_to;
};

enum class Standing {
  ran_once,
  retried,
  /// The machine went down while the case ran, so it must not run again.
  fatal
};

struct SavedJournal {
  RunStart start;
  /// With the last result of each case. It is complete if the run came to its end, and no result
  /// is missing.
  Report report;
  /// One for each result.
  std::vector<Standing> standings;
  /// The lines that are whole, for a resumed run to add to.
  std::string lines;
};

/// What was running when the journal stops is fatal if `boot_id` is of a later boot, and otherwise
/// has no result. Throws BadFile.
SavedJournal parse_journal(std::string bytes, const std::string& boot_id);

}  // namespace clvet
