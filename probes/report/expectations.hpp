// Failures that are known, each with its cause. They decide verdicts, and never outcomes.
// docs/expectations.md describes the files.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "probes/report/report.hpp"

namespace clvet {

using VersionNumbers = std::vector<std::uint64_t>;

/// The first dotted numbers in the text: 3 and 1 of `3.1+debian`.
VersionNumbers version_numbers_in(std::string_view text);

/// Compares as many numbers as it has, so `<= 22.3` holds for 22.3.6.
struct VersionBound {
  std::string relation;  ///< `<`, `<=`, `=`, `>=` or `>`.
  VersionNumbers numbers;
};

struct ExpectedCases {
  std::string pattern;
  /// Empty for flaky cases, of which any outcome is expected.
  std::vector<Outcome> outcomes;
};

/// One defect. A condition that is empty holds everywhere.
struct Cause {
  std::string reason;
  std::string driver;  ///< The platform's name.
  std::vector<VersionBound> versions;
  std::string device;  ///< A part of the device's name.
  std::vector<std::string> architectures;
  std::vector<ExpectedCases> cases;
};

using Expectations = std::vector<Cause>;

/// The text starts with the line's number.
struct BadExpectations : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Throws BadExpectations.
Expectations parse_expectations(std::string_view file);
std::string expectations_text(const Expectations& expectations);

Expectations expectations_for(const DeviceOfIcd& device, Expectations all);

/// Sets the verdict, and the reason if there is one, from the expectations for its device.
void give_verdict(Result& result, const Expectations& expectations);

/// What makes every failure in the report a known one.
Expectations expectations_from(const Report& report);

}  // namespace clvet
