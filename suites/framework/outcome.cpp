#include "suites/framework/outcome.hpp"

#include "suites/framework/enum_names.hpp"

namespace clvet {
namespace {

constexpr EnumNames<Level, 3> levels{{"smoke", "standard", "full"}};
constexpr EnumNames<Outcome, 5> outcomes{{"pass", "fail", "skip", "crash", "timeout"}};

}  // namespace

std::string_view name_of(Level level) { return levels.of(level); }
std::string_view name_of(Outcome outcome) { return outcomes.of(outcome); }
std::optional<Level> level_named(std::string_view name) { return levels.find(name); }
std::optional<Outcome> outcome_named(std::string_view name) { return outcomes.find(name); }

}  // namespace clvet
