// Numbers that carry a bound on their rounding error, so that a formula derives its own tolerance.
#pragma once

#include <cmath>
#include <vector>

namespace clvet::reference {

using Values = std::vector<double>;

/// `error` is a first-order bound in units of ε, the gap between 1 and the next number of whatever
/// precision does the arithmetic. A step is charged a whole ε, twice what rounding costs: that
/// covers tensor cores, which truncate, and in double precision the reference's own rounding.
struct Bounded {
  double value = 0;
  double error = 0;
};
using Results = std::vector<Bounded>;

inline Bounded exact(double value) { return {value, 0}; }

inline Bounded operator+(Bounded a, Bounded b) {
  const double value = a.value + b.value;
  return {value, a.error + b.error + std::abs(value)};
}

inline Bounded operator-(Bounded a, Bounded b) { return a + Bounded{-b.value, b.error}; }

inline Bounded operator*(Bounded a, Bounded b) {
  const double value = a.value * b.value;
  return {value, std::abs(a.value) * b.error + std::abs(b.value) * a.error + std::abs(value)};
}

// These three are charged as the fast forms in the CUDA Programming Guide, "Intrinsic Functions".

inline Bounded operator/(Bounded a, Bounded b) {
  const double value = a.value / b.value;
  return {value, (a.error + std::abs(value) * b.error) / std::abs(b.value) + 2 * std::abs(value)};
}

inline Bounded exponential(Bounded x) {
  const double value = std::exp(x.value);
  return {value, value * (x.error + 2 + 1.2 * std::abs(x.value))};
}

/// As a root and then a division.
inline Bounded inverse_root(Bounded x) {
  const double value = 1 / std::sqrt(x.value);
  return {value, value * (x.error / (2 * x.value) + 4)};
}

/// Terms that are added in any order: none meets more roundings than there are terms.
class Sum {
 public:
  void add(Bounded term) {
    total_.value += term.value;
    total_.error += term.error;
    magnitude_ += std::abs(term.value);
    terms_ += 1;
  }
  Bounded total() const { return {total_.value, total_.error + terms_ * magnitude_}; }
  Bounded mean() const { return total() / exact(terms_); }

 private:
  Bounded total_;
  double magnitude_ = 0;
  double terms_ = 0;
};

inline Results totals_of(const std::vector<Sum>& sums) {
  Results totals;
  totals.reserve(sums.size());
  for (const Sum& sum : sums) totals.push_back(sum.total());
  return totals;
}

inline Values values_of(const Results& results) {
  Values values;
  values.reserve(results.size());
  for (const Bounded& result : results) values.push_back(result.value);
  return values;
}

}  // namespace clvet::reference
