#include "suites/framework/pace.hpp"

#include <algorithm>

namespace clvet {

Part Pace::part() const {
  const auto size = static_cast<std::uint64_t>(size_);
  if (item_ == 0 && size >= work_.items) {
    const std::uint64_t rounds = std::min<std::uint64_t>(
        {(size + work_.items / 2) / work_.items, work_.most_rounds, work_.rounds - round_});
    return {0, work_.items, round_, static_cast<std::uint32_t>(rounds)};
  }
  const std::uint64_t items =
      std::max<std::uint64_t>((size + work_.least_items / 2) / work_.least_items, 1) *
      work_.least_items;
  return {item_, static_cast<std::size_t>(std::min<std::uint64_t>(items, work_.items - item_)),
          round_, 1};
}

bool Pace::is_last_part() const {
  const Part next = part();
  return next.first_item + next.items == work_.items &&
         next.first_round + next.rounds == work_.rounds;
}

void Pace::advance(double seconds) {
  constexpr double largest_step = 4;
  const Part done = part();
  item_ += done.items;
  if (item_ == work_.items) {
    item_ = 0;
    round_ += done.rounds;
  }
  // Some inputs cost several times what others do. So the aim is far below the limit, and a costly
  // part is forgotten slowly. Where even the quickest launch is slow, a part must outgrow that.
  quickest_seconds_ = std::min(quickest_seconds_, seconds);
  const double aim = std::clamp(2 * quickest_seconds_, work_.seconds / 5, work_.seconds / 2);
  const double size = static_cast<double>(done.items) * done.rounds;
  // The small rest of a round is mostly overhead, and tells nothing unless it was slow.
  if (2 * size < size_ && seconds <= aim) return;
  cost_seconds_ = std::max(seconds / size, cost_seconds_ * 0.75);
  size_ = std::max(size_, largest_step * size);
  if (size_ * cost_seconds_ > aim) size_ = aim / cost_seconds_;
}

}  // namespace clvet
