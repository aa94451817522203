// How long a launch may last, and the division of fixed work into launches that keep to it.
#pragma once

#include <cstddef>
#include <cstdint>

namespace clvet {

/// What a launch is planned for at most, so that it stays under 0.1 s on a GPU whose speed varies.
/// A desktop freezes while a launch runs, and Arm's drivers reset the GPU after 0.5 s.
inline constexpr double longest_run_seconds = 0.064;

/// Each of `items` work-items does `rounds` rounds, in order.
struct Work {
  std::size_t items = 0;
  /// Every part but a round's last has a multiple of this many work-items.
  std::size_t least_items = 1;
  std::uint32_t rounds = 1;
  /// In one launch.
  std::uint32_t most_rounds = 1;
  /// What a launch may take.
  double seconds = longest_run_seconds;
};

/// Some work-items of one round, or some whole rounds.
struct Part {
  std::size_t first_item = 0;
  std::size_t items = 0;
  std::uint32_t first_round = 0;
  std::uint32_t rounds = 0;
};

/// Goes through the work in parts that grow from the least. Time decides only where they are cut.
class Pace {
 public:
  explicit Pace(const Work& work) : work_(work), size_(static_cast<double>(work.least_items)) {}

  bool is_done() const { return round_ == work_.rounds; }
  Part part() const;
  bool is_last_part() const;
  /// Moves past `part()`. The time is the host's, since a device's clock may be wrong.
  void advance(double seconds);

 private:
  Work work_;
  std::size_t item_ = 0;
  std::uint32_t round_ = 0;
  /// In rounds of one work-item, as is the cost.
  double size_;
  double cost_seconds_ = 0;
  double quickest_seconds_ = work_.seconds;
};

}  // namespace clvet
