// What a device's hangs so far say about the cases to come, so that a hang that many variants
// share does not cost a time-out for each.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "probes/runner/probe_process.hpp"

namespace clvet {

/// Safe to share between the workers of one device.
class HangHistory {
 public:
  struct Presumption {
    std::string reason;
    std::string call;
  };

  void add(const Result& result);

  /// Hangs of one group in one call form a family: their name, with `*` where they differ. Unless
  /// a member of the family has run to its end, the others are presumed to hang too.
  std::optional<Presumption> presumption(const std::string& name) const;

  /// Whether the result is a time-out in a call that `patience` has stopped trusting.
  bool is_habit(const Result& result) const;

  /// A call that has hung twice in the case's group, or in four groups, gets a tenth of the limit,
  /// or three times as long as any case of the group has needed. A hang or two elsewhere may only
  /// have been slow cases, and says nothing about this one.
  Patience patience(const std::string& name, Seconds limit) const;

 private:
  using Parts = std::vector<std::string>;
  struct Family {
    Parts pattern;
    std::string call;
    std::size_t hangs = 1;
  };
  struct Group {
    std::vector<Parts> finished;
    std::vector<Family> families;
    std::map<std::string, std::size_t> hangs_in_call;
    Seconds slowest{};
  };

  static void add_hang(Group& group, const Parts& name, const std::string& call);
  static bool refuted(const Group& group, const Parts& pattern);

  mutable std::mutex mutex_;
  std::map<std::string, Group, std::less<>> groups_;
  std::map<std::string, std::size_t> groups_hung_in_call_;
};

}  // namespace clvet
