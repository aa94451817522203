// One run split into shards, and the shards' reports joined again.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "probes/report/expectations.hpp"
#include "probes/runner/selection.hpp"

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

/// What must stay the same for two reports' results to be of one run, in words.
std::string devices_in_words(const Report& report);

/// Joins shards in any order, and what earlier merges made of some of them.
class Merge {
 public:
  /// Throws UsageError, with the name, if the report does not belong with the others.
  void add(const std::string& name, Report report);

  /// With every shard it is the report of the whole run. Otherwise it is incomplete, its command
  /// is `merge`, and it holds only the shards that came to their end.
  Report finish() &&;

 private:
  void check_fits(const std::string& name, const Report& report) const;

  Report merged_;
  std::string first_name_;
  /// The name of the report that brought each shard.
  std::map<std::uint32_t, std::string> sources_;
};

/// Puts results where a whole run has them. Cases that the catalogue lacks come last.
void sort_results(Report& report, const Catalogue& catalogue);

}  // namespace clvet
