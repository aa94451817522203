// The values are the nodes of a graph and the steps are its edges. A serial history is a walk over
// every edge, which exists when each value is entered as often as it is left, and can be reached.
#include "suites/reference/atomic_history.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <utility>
#include <vector>

namespace clvet::reference {
namespace {

using Values = std::vector<std::uint64_t>;
using Flaw = std::optional<std::string>;

/// Both are sorted, and of one length.
Flaw imbalance(const Values& entered, const Values& left) {
  const auto [in, out] = std::mismatch(entered.begin(), entered.end(), left.begin());
  if (in == entered.end()) return std::nullopt;
  // A value that is left too often says more than the one which that displaced.
  Values surplus;
  std::set_difference(out, left.end(), in, entered.end(), std::back_inserter(surplus));
  const std::uint64_t value = surplus.front();
  const auto written = std::count(entered.begin(), entered.end(), value);
  if (written == 0) return fmt::format("it held {:#x}, which nothing wrote", value);
  return fmt::format(
      "an update was lost: it came to hold {:#x} {} time(s), but that was replaced or left as the "
      "last value {} times",
      value, written, std::count(left.begin(), left.end(), value));
}

/// The values that the object can reach, numbered in the order of a search from the first.
class Reached {
 public:
  using Change = std::pair<std::uint64_t, std::uint64_t>;

  /// Both are sorted.
  Reached(std::uint64_t first, Values values, const std::vector<Change>& changes)
      : values_(std::move(values)), ranks_(values_.size()) {
    std::size_t next_rank = 1;
    for (Values open{first}; !open.empty();) {
      const std::uint64_t value = open.back();
      open.pop_back();
      std::size_t& rank = ranks_[place_of(value)];
      if (rank != 0) continue;
      rank = next_rank++;
      auto change = std::lower_bound(changes.begin(), changes.end(), Change{value, 0});
      for (; change != changes.end() && change->first == value; ++change) {
        open.push_back(change->second);
      }
    }
  }

  /// From 1. It is 0 for a value that cannot be reached.
  std::size_t rank_of(std::uint64_t value) const {
    const std::size_t place = place_of(value);
    return place < values_.size() && values_[place] == value ? ranks_[place] : 0;
  }

 private:
  std::size_t place_of(std::uint64_t value) const {
    return static_cast<std::size_t>(std::lower_bound(values_.begin(), values_.end(), value) -
                                    values_.begin());
  }

  Values values_;
  std::vector<std::size_t> ranks_;
};

}  // namespace

Flaw flaw_in_history(std::uint64_t first, std::span<const AtomicStep> steps, std::uint64_t last) {
  std::vector<Reached::Change> changes;
  Values entered{first};
  for (const AtomicStep& step : steps) {
    if (step.before == step.after) continue;
    changes.emplace_back(step.before, step.after);
    entered.push_back(step.after);
  }
  std::sort(changes.begin(), changes.end());
  std::sort(entered.begin(), entered.end());
  Values left;
  for (const Reached::Change& change : changes) left.push_back(change.first);
  left.insert(std::lower_bound(left.begin(), left.end(), last), last);
  if (Flaw flaw = imbalance(entered, left)) return flaw;

  const bool values_recur = std::adjacent_find(entered.begin(), entered.end()) != entered.end();
  const Reached reached(first, std::move(entered), changes);
  const AtomicStep* previous = nullptr;
  std::size_t earliest = 0;
  for (const AtomicStep& step : steps) {
    const std::size_t rank = reached.rank_of(step.before);
    if (rank == 0) {
      return fmt::format("work-item {} got {:#x}, which it never held", step.work_item,
                         step.before);
    }
    if (!values_recur && previous != nullptr && previous->work_item == step.work_item &&
        rank < earliest) {
      return fmt::format("work-item {} left {:#x} there, and then got the older value {:#x}",
                         step.work_item, previous->after, step.before);
    }
    previous = &step;
    earliest = rank + (step.after != step.before ? 1 : 0);
  }
  return std::nullopt;
}

}  // namespace clvet::reference
