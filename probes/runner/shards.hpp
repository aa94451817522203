// One run split into shards, and the shards' reports joined again.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "probes/runner/selection.hpp"
#include "probes/verdict/expectations.hpp"

namespace clvet {

/// `--shard K/N`.
struct Shard {
  std::uint32_t number = 1;
  std::uint32_t count = 1;
  bool operator==(const Shard&) const = default;
};

/// Throws UsageError.
Shard parse_shard(const std::string& text);

/// The shard's batches, in their order. They depend on nothing but the names.
std::vector<CaseBatch> batches_of(Shard shard, std::vector<CaseBatch> all);

/// For Shards::plan.
std::string plan_of(const std::vector<CaseBatch>& all, const Expectations& expectations);

/// The run came to its end, and nothing kept a case from running.
bool ran_every_case(const Report& report);

/// How the programs, the drivers or the devices of two runs differ, such as `clvet 0.2, not 0.1`.
/// Empty if their results may be joined.
std::string unlikeness(const Report& one, const Report& other);

/// Joins shards in any order, and what earlier merges made of some of them.
class Merge {
 public:
  /// Throws UsageError if the report is not a shard.
  void add(const std::string& name, Report report);

  /// With every shard it is the report of the whole run. Otherwise it is incomplete, its command
  /// is `merge`, and it holds only the shards that came to their end. A shard that was cut short
  /// gives way to its rerun. Throws UsageError, with the names, for reports that do not belong
  /// together.
  Report finish() &&;

  struct Part {
    std::string name;
    Report report;
  };

 private:
  std::vector<Part> parts_;
};

/// Puts results where a whole run has them. Cases that the catalogue lacks come last.
void sort_results(Report& report, const Catalogue& catalogue);

}  // namespace clvet
