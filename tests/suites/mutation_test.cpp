// The standard level catches every bug in mutants.txt.
#include <boost/test/unit_test.hpp>

#include <sstream>

#include "tests/harness/report.hpp"

namespace clvet::testing {
namespace {

struct Mutant {
  std::string pattern;
  std::string script;
};

std::vector<Mutant> read_mutants() {
  std::istringstream file(read_file(source_path("tests/suites/mutants.txt")));
  std::vector<Mutant> mutants;
  for (std::string line; std::getline(file, line);) {
    if (line.empty() || line[0] == '#') continue;
    const std::size_t bar = line.find(" | ");
    mutants.push_back({line.substr(0, bar), line.substr(bar + 3)});
  }
  return mutants;
}

/// The outcome of each case. A program that does not build shows nothing about the mutant.
std::map<std::string, std::string> outcomes(const std::vector<Mutant>& mutants, bool planted) {
  std::string script;
  std::vector<std::string> arguments{"check", "--timeout", "300"};
  for (const Mutant& mutant : mutants) {
    if (planted) script += mutant.script + '\n';
    arguments.push_back(mutant.pattern);
  }
  const Sandbox sandbox;
  sandbox.add_faulty("faulty", script);
  // With every failure expected, none is run a second time.
  write_file(sandbox.path("all"), "reason: a mutant\nfail *\ncrash *\n");
  arguments.insert(arguments.end(), {"--expect", sandbox.path("all")});
  const Reported run = report_of(sandbox, arguments);
  std::map<std::string, std::string> found;
  for (const auto& result : run.json.at("results")) {
    const bool unbuilt = contains(result.at("message"), "CL_BUILD_PROGRAM_FAILURE") &&
                         contains(result.at("message"), "error: ");
    found[result.at("case")] = unbuilt ? "unbuilt" : result.at("outcome");
  }
  return found;
}

void expect_killed(const std::vector<Mutant>& mutants,
                   const std::map<std::string, std::string>& sound) {
  const auto mutated = outcomes(mutants, true);
  for (const Mutant& mutant : mutants) {
    bool killed = false;
    for (const auto& [name, outcome] : mutated) {
      const bool its = (name + '/').starts_with(mutant.pattern + '/');
      killed = killed || (its && outcome == "fail" && sound.at(name) == "pass");
    }
    BOOST_TEST(killed, mutant.script << " got past " << mutant.pattern);
  }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(mutation_test)

BOOST_AUTO_TEST_CASE(every_mutant_fails_a_case_that_passes_without_it) {
  const std::vector<Mutant> mutants = read_mutants();
  BOOST_TEST(mutants.size() >= 60U);
  const auto sound = outcomes(mutants, false);
  // Those of different built-ins cannot meet, and share their compiling.
  std::vector<Mutant> built_ins;
  for (const Mutant& mutant : mutants) {
    if (mutant.script.starts_with("overload") && !mutant.pattern.starts_with("images")) {
      built_ins.push_back(mutant);
    } else {
      expect_killed({mutant}, sound);
    }
  }
  expect_killed(built_ins, sound);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace clvet::testing
