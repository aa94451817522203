#include <boost/test/unit_test.hpp>

#include "tests/harness/cases.hpp"

using namespace clvet::testing;

BOOST_AUTO_TEST_SUITE(printf_test)

BOOST_AUTO_TEST_CASE(an_ignored_flag_is_caught) {
  expect_caught("replace %-5d %5d", "kernels/printf/flag/minus/integer", "prints");
}

BOOST_AUTO_TEST_CASE(a_wrong_vector_width_is_caught) {
  // Wider vectors fail on pocl 3.1 itself, on some processors.
  expect_caught("replace %v3hhd %v4hhd", "kernels/printf/vector/char", "%v3hhd");
}

BOOST_AUTO_TEST_CASE(a_count_in_place_of_zero_is_caught) {
  expect_caught(R"(replace "*out = printf" "*out = 7 + printf")", "kernels/printf/return-value",
                "returns is 7");
}

BOOST_AUTO_TEST_CASE(lost_lines_are_caught) {
  expect_caught(R"(replace "item % 5 != 3" "item % 5 != 3 && item != 1")",
                "kernels/printf/output/many-work-items", "<item 1 has 1>");
}

BOOST_AUTO_TEST_CASE(silence_is_caught) {
  expect_caught("ignore clEnqueueNDRangeKernel", "kernels/printf/conversion/d",
                "standard output got");
}

BOOST_AUTO_TEST_CASE(a_drivers_own_prints_are_no_failure) {
  const Sandbox sandbox;
  sandbox.add_faulty("chatty", "print clEnqueueNDRangeKernel");
  for (const auto& [name, result] : results_of(sandbox, {"check", "kernels/printf/output"})) {
    BOOST_TEST(result.outcome == "pass", name << ": " << result.message);
  }
}

BOOST_AUTO_TEST_SUITE_END()
