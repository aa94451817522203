#include <boost/test/unit_test.hpp>

#include <filesystem>

#include "tests/harness/cases.hpp"

BOOST_AUTO_TEST_SUITE(ballast_test)

using namespace clvet::testing;

namespace {

const std::string as_nvidia = "device-text 0x1030 cl_nv_device_attribute_query\n";

/// These cases make no image, so a failure that stays is the ballast's.
bool takes_ballast(const std::string& pose, std::vector<std::string> options = {}) {
  const Sandbox sandbox;
  const auto mark = sandbox.path("refused");
  sandbox.add_faulty("faulty", pose + "fail clCreateImage2D once=" + mark);
  options.insert(options.begin(), {"check", "buffers/fill", "--jobs", "1"});
  const CaseResults results = results_of(sandbox, options);
  BOOST_TEST(results.size() > 32U);
  for (const auto& [name, result] : results) BOOST_TEST(result.outcome == "pass", name);
  return std::filesystem::exists(mark);
}

}  // namespace

BOOST_AUTO_TEST_CASE(it_is_for_nvidia_alone_and_its_failure_is_no_cases) {
  BOOST_TEST(takes_ballast(as_nvidia));
  BOOST_TEST(!takes_ballast(""));
}

BOOST_AUTO_TEST_CASE(a_record_of_calls_has_none) {
  BOOST_TEST(!takes_ballast(as_nvidia, {"--calls"}));
}

BOOST_AUTO_TEST_SUITE_END()
