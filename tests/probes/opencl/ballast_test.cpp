#include <boost/test/unit_test.hpp>

#include <filesystem>

#include "tests/harness/cases.hpp"

BOOST_AUTO_TEST_SUITE(ballast_test)

using namespace clvet::testing;

namespace {

const std::string as_nvidia = "device-text 0x1030 cl_nv_device_attribute_query\n";

/// These cases make no image, so only the ballast meets the fault. All must pass.
bool takes_ballast(const std::string& pose, const std::string& action,
                   std::vector<std::string> options = {}) {
  const Sandbox sandbox;
  const std::string mark = sandbox.path("met");
  sandbox.add_faulty("faulty", pose + action + " clCreateImage2D once=" + mark);
  options.insert(options.begin(), {"check", "buffers/fill", "--jobs", "1"});
  const CaseResults results = results_of(sandbox, options);
  BOOST_TEST(results.size() > 32U);
  for (const auto& [name, result] : results) BOOST_TEST(result.outcome == "pass", name);
  return std::filesystem::exists(mark);
}

}  // namespace

BOOST_AUTO_TEST_CASE(no_case_takes_the_blame_for_it) {
  for (const std::string action : {"print", "fail", "crash"})
    BOOST_TEST(takes_ballast(as_nvidia, action), action);
}

BOOST_AUTO_TEST_CASE(other_drivers_and_records_of_calls_have_none) {
  BOOST_TEST(!takes_ballast("", "fail"));
  BOOST_TEST(!takes_ballast(as_nvidia, "fail", {"--calls"}));
}

BOOST_AUTO_TEST_SUITE_END()
