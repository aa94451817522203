// What can happen to a case, and how thorough a run is.
#pragma once

#include <optional>
#include <stdexcept>
#include <string_view>

namespace clvet {

/// Ordered: a run holds the cases of its level and of those below it.
enum class Level { smoke, standard, full };

enum class Outcome { pass, fail, skip, crash, timeout };

std::string_view name_of(Level level);
std::string_view name_of(Outcome outcome);
std::optional<Level> level_named(std::string_view name);
std::optional<Outcome> outcome_named(std::string_view name);

/// Ends a case as `fail`. The text says what the driver did, and what it had to do.
struct Failure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Ends a case as `skip`. The text names the capability that is missing.
struct Skip : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace clvet
