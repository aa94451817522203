#include <boost/test/unit_test.hpp>

#include "probes/runner/work_queue.hpp"

BOOST_AUTO_TEST_SUITE(work_queue_test)

using namespace clvet;

BOOST_AUTO_TEST_CASE(workers_keep_to_their_runs_and_then_share_what_is_left) {
  WorkQueue queue({{0, 1}, {1, 8}}, 2);
  std::vector<std::size_t> dealt;
  for (const std::size_t worker : {0, 1, 0, 1, 0, 0, 0, 1})
    dealt.push_back(queue.next(worker).value());
  BOOST_TEST(dealt == std::vector<std::size_t>({0, 1, 5, 2, 6, 7, 4, 3}));
  BOOST_TEST(!queue.next(0));
  BOOST_TEST(!queue.next(1));
}

BOOST_AUTO_TEST_CASE(each_bottleneck_has_its_workers_until_its_cases_are_dealt) {
  WorkQueue queue({{0, 1, bottleneck_of("api/error/clFinish/null-queue")},
                   {1, 5, bottleneck_of("images/copy/2d")},
                   {5, 6, bottleneck_of("integer/hadd/int")},
                   {6, 7, bottleneck_of("math/sin/float")}},
                  7);
  std::vector<std::size_t> dealt;
  for (const std::size_t worker : {0, 1, 2, 6, 2, 0, 0})
    dealt.push_back(queue.next(worker).value());
  BOOST_TEST(dealt == std::vector<std::size_t>({5, 1, 0, 3, 6, 2, 4}));
  BOOST_TEST(!queue.next(1));
}

BOOST_AUTO_TEST_CASE(a_lone_worker_keeps_the_order) {
  WorkQueue queue({{0, 1, Bottleneck::contexts}, {1, 2, Bottleneck::compiler}}, 1);
  BOOST_TEST(queue.next(0).value() == 0U);
}

BOOST_AUTO_TEST_CASE(what_a_leaving_worker_held_goes_to_the_last_one) {
  clvet::WorkQueue queue({{0, 4}}, 2);
  BOOST_TEST(queue.next(0).value() == 0U);
  std::size_t dealt = 1;
  while (queue.next(1)) ++dealt;
  BOOST_TEST(dealt == 4U);
}

BOOST_AUTO_TEST_SUITE_END()
