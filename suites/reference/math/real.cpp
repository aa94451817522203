#include "suites/reference/math/real.hpp"

#include <bit>
#include <cstdint>

namespace clvet::reference::math {

Real::Real(double value) {
  mpfr_custom_init_set(value_, MPFR_ZERO_KIND, 0, precision, limbs_.data());
  if (std::bit_cast<std::uint64_t>(value) != 0) mpfr_set_d(value_, value, MPFR_RNDN);
}

Real& Real::operator=(const Real& other) {
  mpfr_set(value_, other.value_, MPFR_RNDN);
  return *this;
}

Real Real::to_integer(mpfr_rnd_t direction) const {
  Real result;
  mpfr_rint(result.value_, value_, direction);
  return result;
}

void Real::make_odd() {
  if (!is_finite() || mpfr_min_prec(value_) == precision) return;
  if (is_negative()) {
    mpfr_nextbelow(value_);
  } else {
    mpfr_nextabove(value_);
  }
}

}  // namespace clvet::reference::math
