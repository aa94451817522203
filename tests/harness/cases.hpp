// Runs cases through the built clvet, and states what must come of them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "tests/harness/sandbox.hpp"

namespace clvet::testing {

struct CaseResult {
  std::string outcome;
  std::string message;
};
using CaseResults = std::map<std::string, CaseResult>;

/// The results of `clvet ARGUMENTS --format json`, by case name.
CaseResults results_of(const Sandbox& sandbox, std::vector<std::string> arguments);

/// On pocl with the script's faults, `check PATTERN` has a `fail` whose message holds `evidence`.
/// On pocl alone that same case passes.
void expect_caught(const std::string& script, const std::string& pattern,
                   const std::string& evidence = "");

/// On pocl, `check PATTERN` passes some cases and fails none.
void expect_pocl_passes(const std::string& pattern);

}  // namespace clvet::testing
