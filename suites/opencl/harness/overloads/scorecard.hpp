// Holds the rows that a device wrote against a form's answers.
#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "suites/opencl/harness/overloads/rows.hpp"

namespace clvet::opencl::overloads {

class Scorecard {
 public:
  /// Keeps the candidates whose result is defined. The form must outlive the card.
  Scorecard(const Form& form, const Inputs& candidates);

  const Inputs& inputs() const { return inputs_; }

  /// Takes the output of one launch, and what its buffer held before.
  void score(std::span<const Row> rows, const Bytes& before, const Bytes& after);

  /// Fails with the first wrong result and how many there are, or with a write beside them.
  void expect_flawless() const;

  /// The row that this would fail on.
  std::optional<Row> faulty_row() const { return spot_ ? std::optional(spot_->row) : std::nullopt; }
  /// Keeps this card's words, but points to the wrong value on another, if that has one.
  void point_to(const Scorecard& other) {
    if (other.spot_) spot_ = other.spot_;
  }

 private:
  struct Spot {
    Row row;
    Bytes output;
    std::size_t element;
    Answer right;
  };

  Answer answer_in(const Row& row, std::size_t width, std::size_t lane) const;
  void score_overload(const Row& row, std::size_t width, const Bits& got, std::size_t start);
  std::string describe_lane(const Row& row, std::size_t width, std::size_t lane) const;

  const Form& form_;
  Inputs inputs_;
  std::vector<Answer> answers_;
  std::size_t results_ = 0;
  std::size_t wrong_ = 0;
  std::set<std::size_t> wrong_widths_;
  std::string first_wrong_;
  std::string first_stray_;
  std::optional<Spot> spot_;
};

}  // namespace clvet::opencl::overloads
