// A report as the flat list of tests that JUnit and TAP hold. One of them fails if and only if the
// run did, so a CI system that reads nothing else comes to clvet's own verdict.
#pragma once

#include <string>
#include <vector>

#include "probes/report/report.hpp"

namespace clvet {

struct TestPoint {
  /// `error` is a test that came to no answer: a crash, a time-out or an interrupted run.
  enum class State { passed, failed, error, skipped, known_failure, unexpected_pass };

  State state = State::passed;
  std::string name;
  /// The outcome, the status or the severity, by the report's name for it.
  std::string kind;
  /// One line. For a known failure or an unexpected pass, the reason that the expectations give.
  std::string message;
  std::string details;
  std::string output;
  double seconds = 0;

  bool fails() const { return state == State::failed || state == State::error; }
};

/// A device's cases, or under the id `setup` the ICDs, the findings and the run as a whole.
struct TestGroup {
  std::string id;
  std::string title;
  std::vector<TestPoint> points;
};

/// There is at least one point.
std::vector<TestGroup> test_points(const Report& report);

/// `properties` is XML, for the start of each test suite.
std::string junit_of(const std::vector<TestGroup>& groups, std::string_view title,
                     std::string_view properties);
std::string tap_of(const std::vector<TestGroup>& groups, std::string_view verdict);

}  // namespace clvet
