#include "tests/harness/cases.hpp"

#include <boost/test/unit_test.hpp>

#include "tests/harness/report.hpp"

namespace clvet::testing {
namespace {

CaseResults on_pocl(const std::string& pattern) {
  const Sandbox sandbox;
  sandbox.add_pocl();
  return results_of(sandbox, {"check", pattern});
}

}  // namespace

CaseResults results_of(const Sandbox& sandbox, std::vector<std::string> arguments) {
  const Reported run = report_of(sandbox, std::move(arguments));
  BOOST_TEST_REQUIRE(
      (run.status == 0 || run.status == 1 || (run.status == 77 && !run.json.at("results").empty())),
      "exit " << run.status << run.err);
  CaseResults results;
  for (const auto& result : run.json.at("results")) {
    results[result.at("case")] = {result.at("outcome"), result.at("message")};
  }
  BOOST_TEST_REQUIRE(!results.empty(), "no case ran: " << run.json);
  return results;
}

void expect_caught(const std::string& script, const std::string& pattern,
                   const std::string& evidence) {
  const Sandbox sandbox;
  sandbox.add_faulty("faulty", script);
  std::string seen;
  for (const auto& [name, result] : results_of(sandbox, {"check", pattern})) {
    if (result.outcome == "pass" || result.outcome == "skip") continue;
    if (result.outcome == "fail" && contains(result.message, evidence) &&
        on_pocl(name).at(name).outcome == "pass") {
      return;
    }
    seen += "\n" + name + ": " + result.outcome + ": " + result.message;
  }
  BOOST_ERROR("`" << script << "` got past " << pattern << seen.substr(0, 2000));
}

void expect_pocl_passes(const std::string& pattern) {
  int passes = 0;
  for (const auto& [name, result] : on_pocl(pattern)) {
    passes += result.outcome == "pass" ? 1 : 0;
    BOOST_TEST((result.outcome == "pass" || result.outcome == "skip"),
               name << ": " << result.outcome << ": " << result.message);
  }
  BOOST_TEST(passes > 0, "nothing passed in " << pattern);
}

}  // namespace clvet::testing
