#include "suites/reference/half.hpp"

#include <boost/test/unit_test.hpp>
#include <cmath>

using namespace clvet::reference;

BOOST_AUTO_TEST_SUITE(half_test)

BOOST_AUTO_TEST_CASE(landmarks_have_their_values) {
  BOOST_TEST(from_half(0x3c00) == 1);
  BOOST_TEST(from_half(0xc100) == -2.5);
  BOOST_TEST(from_half(0x0001) == 0x1p-24);
  BOOST_TEST(from_half(0x0400) == 0x1p-14);
  BOOST_TEST(from_half(0x7bff) == 65504);
  BOOST_TEST(from_half(0xfc00) == -INFINITY);
  BOOST_TEST(std::isnan(from_half(0x7c01)));
  BOOST_TEST(std::isnan(from_half(to_half(NAN))));
  BOOST_TEST(to_half(-0.0) == 0x8000);
}

BOOST_AUTO_TEST_CASE(every_gap_rounds_as_each_mode_says) {
  int wrong = 0;
  for (std::uint16_t low = 0; low < 0x7bff; ++low) {
    const std::uint16_t high = low + 1;
    const double middle = (from_half(low) + from_half(high)) / 2;
    const bool right = to_half(from_half(low), Rounding::toward_positive) == low &&
                       to_half(middle) == (low % 2 == 0 ? low : high) &&
                       to_half(std::nextafter(middle, 0)) == low &&
                       to_half(std::nextafter(middle, 1e9)) == high &&
                       to_half(middle, Rounding::toward_zero) == low &&
                       to_half(middle, Rounding::toward_positive) == high &&
                       to_half(-middle, Rounding::toward_positive) == (low | 0x8000) &&
                       to_half(-middle, Rounding::toward_negative) == (high | 0x8000);
    wrong += right ? 0 : 1;
  }
  BOOST_TEST(wrong == 0);
}

BOOST_AUTO_TEST_CASE(overflow_depends_on_the_mode) {
  BOOST_TEST(to_half(65519.9) == 0x7bff);
  BOOST_TEST(to_half(65520) == 0x7c00);
  BOOST_TEST(to_half(1e30, Rounding::toward_zero) == 0x7bff);
  BOOST_TEST(to_half(-1e30, Rounding::toward_positive) == 0xfbff);
  BOOST_TEST(to_half(INFINITY, Rounding::toward_zero) == 0x7c00);
}

BOOST_AUTO_TEST_SUITE_END()
