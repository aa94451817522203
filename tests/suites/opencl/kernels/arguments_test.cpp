#include <boost/test/unit_test.hpp>

#include "tests/harness/cases.hpp"

using namespace clvet::testing;

BOOST_AUTO_TEST_SUITE(arguments_test)

BOOST_AUTO_TEST_CASE(a_cut_vector_is_caught) {
  expect_caught("bug long-argument-loses-its-end", "kernels/arguments/value/long",
                ".s8, at byte 64");
}

BOOST_AUTO_TEST_CASE(a_struct_without_its_padding_is_caught) {
  expect_caught(
      R"(replace "struct { char m0; int" "struct __attribute__((packed, aligned(4))) { char m0; int")",
      "kernels/arguments/struct/in-global", "reaches the kernel");
}

BOOST_AUTO_TEST_CASE(a_lost_sign_is_caught) {
  expect_caught(R"(replace "short a1," "ushort a1,")", "kernels/arguments/value/short",
                "a1, at byte 0");
}

BOOST_AUTO_TEST_CASE(arguments_read_after_the_enqueue_are_caught) {
  expect_caught("bug arguments-are-read-late", "kernels/arguments/binding/captured-at-enqueue",
                "set anew");
}

BOOST_AUTO_TEST_CASE(a_null_that_keeps_the_old_buffer_is_caught) {
  expect_caught("bug null-argument-is-ignored", "kernels/arguments/null-buffer/null-value",
                "0 for NULL");
}

BOOST_AUTO_TEST_SUITE_END()
