#include "probes/runner/hang_history.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "probes/text/wording.hpp"
#include "suites/framework/case_name.hpp"

namespace clvet {
namespace {

using Parts = std::vector<std::string>;

/// A pattern also covers whatever lies below it.
bool covers(const Parts& pattern, const Parts& name) {
  return pattern.size() <= name.size() && std::equal(pattern.begin(), pattern.end(), name.begin(),
                                                     [](const auto& wanted, const auto& part) {
                                                       return wanted == "*" || wanted == part;
                                                     });
}

Parts widened(Parts pattern, const Parts& name) {
  pattern.resize(std::min(pattern.size(), name.size()));
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] != name[i]) pattern[i] = std::string("*");
  }
  return pattern;
}

}  // namespace

void HangHistory::add(const Result& result) {
  if (result.outcome == Outcome::skip || result.presumed) return;
  const std::lock_guard lock(mutex_);
  Group& group = groups_[std::string(group_of(result.name))];
  if (result.outcome == Outcome::timeout) {
    if (++group.hangs_in_call[result.call] == 1) ++groups_hung_in_call_[result.call];
    add_hang(group, split(result.name, '/'), result.call);
  } else {
    group.finished.push_back(split(result.name, '/'));
    group.slowest = std::max(group.slowest, Seconds(result.seconds));
  }
}

void HangHistory::add_hang(Group& group, const Parts& name, const std::string& call) {
  for (Family& family : group.families) {
    Parts pattern = widened(family.pattern, name);
    if (family.call != call || refuted(group, pattern)) continue;
    family.pattern = std::move(pattern);
    ++family.hangs;
    return;
  }
  group.families.push_back({name, call});
}

bool HangHistory::refuted(const Group& group, const Parts& pattern) {
  return std::any_of(group.finished.begin(), group.finished.end(),
                     [&pattern](const Parts& name) { return covers(pattern, name); });
}

std::optional<HangHistory::Presumption> HangHistory::presumption(const std::string& name) const {
  const std::lock_guard lock(mutex_);
  const auto group = groups_.find(group_of(name));
  if (group == groups_.end()) return std::nullopt;
  for (const Family& family : group->second.families) {
    if (family.hangs < 2 || !covers(family.pattern, split(name, '/'))) continue;
    if (refuted(group->second, family.pattern)) continue;
    return Presumption{fmt::format("not run: {} cases of {} hung in {}, and none finished",
                                   family.hangs, join(family.pattern, "/"), family.call),
                       family.call};
  }
  return std::nullopt;
}

bool HangHistory::is_habit(const Result& result) const {
  return result.outcome == Outcome::timeout &&
         patience(result.name, {}).suspects.contains(result.call);
}

Patience HangHistory::patience(const std::string& name, Seconds limit) const {
  const std::lock_guard lock(mutex_);
  Patience patience{.limit = limit, .shorter = std::max(limit / 10, Seconds(1))};
  for (const auto& [call, groups] : groups_hung_in_call_) {
    if (groups >= 4) patience.suspects.insert(call);
  }
  const auto group = groups_.find(group_of(name));
  if (group == groups_.end()) return patience;
  for (const auto& [call, hangs] : group->second.hangs_in_call) {
    if (hangs >= 2) patience.suspects.insert(call);
  }
  patience.shorter = std::max(patience.shorter, 3 * group->second.slowest);
  return patience;
}

}  // namespace clvet
