#include <boost/test/unit_test.hpp>

#include "tests/harness/report.hpp"

using namespace clvet;
using namespace clvet::testing;

BOOST_AUTO_TEST_SUITE(expect_test)

const std::string name = "kernels/basic/vector-add";

BOOST_AUTO_TEST_CASE(todays_failures_are_tomorrows_baseline) {
  const Sandbox sandbox;
  const std::string file = sandbox.path("baseline.txt");
  sandbox.add_faulty("faulty", "ignore clEnqueueNDRangeKernel");
  BOOST_TEST(sandbox.run({"check", name, "--write-expect", file}).status == 1);

  const Reported known = report_of(sandbox, {"check", name, "--expect", file, "--strict"});
  BOOST_TEST(known.status == 0);
  BOOST_TEST(known.result(name).at("outcome") == "fail");
  BOOST_TEST(known.result(name).at("verdict") == "known-failure");
  BOOST_TEST(schema_errors(known.json.dump()) == "");

  sandbox.add_faulty("faulty", "crash clEnqueueNDRangeKernel");
  BOOST_TEST(sandbox.run({"check", name, "--expect", file}).status == 1);

  sandbox.add_faulty("faulty", "");
  BOOST_TEST(sandbox.run({"check", name, "--expect", file}).status == 0);
  const Finished strict = sandbox.run({"check", name, "--expect", file, "--strict"});
  BOOST_TEST(strict.status == 1);
  BOOST_TEST(contains(strict.out, "UNEXPECTED PASS faulty:0 " + name));
}

BOOST_AUTO_TEST_CASE(a_failure_that_does_not_repeat_is_flaky_and_fails_unless_listed) {
  const Sandbox sandbox;
  const std::string file = sandbox.path("baseline.txt");
  sandbox.add_faulty("faulty", "crash clEnqueueNDRangeKernel once=" + sandbox.path("struck"));
  const Reported run = report_of(sandbox, {"check", name, "--write-expect", file});
  BOOST_TEST(run.status == 1);
  BOOST_TEST(run.result(name).at("outcome") == "crash");
  BOOST_TEST(run.result(name).at("verdict") == "flaky");

  BOOST_TEST(sandbox.run({"check", name, "--expect", file, "--strict"}).status == 0);
  sandbox.add_faulty("faulty", "crash clEnqueueNDRangeKernel");
  BOOST_TEST(sandbox.run({"check", name, "--expect", file, "--strict"}).status == 0);
}

BOOST_AUTO_TEST_CASE(a_bad_file_is_exit_2_with_its_name_and_line) {
  const Sandbox sandbox;
  write_file(sandbox.path("bad.txt"), "reason: r\nfial a\n");
  for (const auto& [file, cause] : {std::pair("bad.txt", "bad.txt: line 2"),
                                    {"none.txt", "No such file"},
                                    {"home", "Is a directory"}}) {
    const Finished run = sandbox.run({"check", "--expect", sandbox.path(file)});
    BOOST_TEST(run.status == 2);
    BOOST_TEST(contains(run.err, cause), run.err);
  }
}

BOOST_AUTO_TEST_SUITE_END()
