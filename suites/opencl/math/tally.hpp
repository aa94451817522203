// Judges what a built-in gave, and words the outcome: the worst error, and what was wrong.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "suites/opencl/math/evaluator.hpp"
#include "suites/reference/math/rule.hpp"

namespace clvet::opencl::math {

class Tally {
 public:
  using Rule = reference::math::Rule;
  using Verdict = reference::math::Verdict;

  Tally(const Routine& routine, const Rule& rule) : routine_(routine), rule_(rule) {}

  /// The evaluation's overload and columns must outlive the tally.
  Verdict add(const Evaluation& evaluation);
  bool failed_on_finite_operands() const { return failed_on_finite_operands_; }
  /// Fails the case if any result was wrong, and otherwise notes the worst error.
  void conclude(Device& device, const Evaluator& evaluator, std::size_t index,
                std::string_view inputs_tried) const;

 private:
  struct Judged {
    Evaluation evaluation;
    std::size_t width = 0;
    Verdict verdict;
  };

  std::size_t width_that_matters(const Overload& overload) const;
  std::vector<double> numbers(const Bits& values, const std::vector<VectorType>& types) const;
  std::string operands_text(const Judged& judged) const;
  std::string error_text(const Verdict& verdict) const;
  std::string limit_text(const Verdict& verdict) const;
  std::string fault_text(const Judged& judged) const;
  std::string worst_text() const;
  /// Nothing unless that result alone is wrong enough, and what it may be is a few ranges.
  std::optional<Allowed> right_value(const Judged& judged, std::size_t result) const;

  const Routine& routine_;
  const Rule& rule_;
  /// Most overloads agree on an input, and MPFR need not be asked again.
  std::vector<Judged> recent_{512};
  Judged worst_;
  Judged first_wrong_edge_;
  std::set<const Overload*> faulty_overloads_;
  std::uint64_t wrong_results_ = 0;
  bool failed_on_finite_operands_ = false;
};

}  // namespace clvet::opencl::math
