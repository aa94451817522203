// A report's results and figures, sorted out by device, by suite and by the cause of failure.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "probes/report/report.hpp"

namespace clvet {

/// It points into the report.
struct DeviceResults {
  std::string id;
  std::string title;
  /// A blank one for a device that the report does not list.
  const Icd* icd = nullptr;
  std::vector<const Result*> results;
  std::vector<const Measurement*> figures;
};

/// The devices that have a result or a figure, in the order of the list.
std::vector<DeviceResults> results_by_device(const Report& report);

struct SuiteTotals {
  std::string_view suite;
  /// By Outcome, without the known failures.
  std::array<std::size_t, 5> outcomes{};
  std::size_t known_failures = 0;

  void add(const Result& result);
  std::size_t count(Outcome outcome) const {
    return outcomes.at(static_cast<std::size_t>(outcome));
  }
  /// Crashes and time-outs too.
  std::size_t new_failures() const;
};

std::vector<SuiteTotals> suite_totals(const DeviceResults& device);

/// Why a result deserves a reader's attention, the gravest first.
enum class Concern { new_failure, unexpected_pass, known_failure };
constexpr EnumNames<3> names_of(Concern /*tag*/) {
  return {"new failure", "unexpected pass", "known failure"};
}

struct ResultGroup {
  Concern concern;
  /// The cases' group for new failures, and otherwise the reason that the expectations give.
  std::string_view cause;
  std::vector<const Result*> results;
};

/// The gravest first.
std::vector<ResultGroup> notable_results(const DeviceResults& device);

}  // namespace clvet
