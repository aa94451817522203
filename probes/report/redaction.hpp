// Takes out of a report what tells whose machine it is from.
#pragma once

#include <string>
#include <vector>

#include "probes/report/report.hpp"

namespace clvet {

/// What is private besides serial numbers, UUIDs and the folders of /home, which show by their
/// form.
struct Identity {
  std::vector<std::string> hosts;
  std::vector<std::string> users;
  std::vector<std::string> homes;
  /// Such as the machine's id.
  std::vector<std::string> serials;
};

/// In every text of the report, a home becomes `~` and the rest `[host]`, `[user]`, `[serial]` and
/// `[uuid]`. A fix gets `"$HOME"` and the like instead, so that it still works for its owner.
/// Properties that are identifiers are dropped. A name that is short or an ordinary word is
/// replaced only where it is plainly a name. A second pass changes nothing.
Report redacted(Report report, const Identity& identity);

}  // namespace clvet
