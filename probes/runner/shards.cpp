#include "probes/runner/shards.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <set>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "probes/report/saved_report.hpp"
#include "probes/report/wording.hpp"
#include "probes/system/cuda_files.hpp"
#include "suites/framework/case_name.hpp"
#include "suites/framework/random.hpp"

namespace clvet {
namespace {

constexpr std::uint32_t most_shards = 100'000;

std::uint64_t digest_of(std::string_view text) { return Random(0, text).next(); }

std::string hexadecimal(std::uint64_t digest) { return fmt::format("{:016x}", digest); }

/// A plan holds the sum of each API's cases' digests, so results can be checked against it.
bool has_every_case(const Report& report, const std::string& plan) {
  std::map<std::string_view, std::uint64_t> sums;
  for (const DeviceOfIcd& listed : devices_of(report.icds)) sums[listed.device->id] = 0;
  for (const Result& result : report.results) sums[result.device] += digest_of(result.name);
  return std::all_of(sums.begin(), sums.end(), [&plan](const auto& sum) {
    return plan.find(hexadecimal(sum.second)) != std::string::npos;
  });
}

std::string patterns_in_words(const Tool& tool) {
  const std::set<std::string> patterns(tool.patterns.begin(), tool.patterns.end());
  return patterns.empty() ? "every case" : join({patterns.begin(), patterns.end()}, " ");
}

void add_findings_and_faults(Report& merged, const Report& report) {
  std::set<std::pair<std::string, std::string>> known;
  for (const Finding& finding : merged.findings) known.emplace(finding.code, finding.subject);
  for (const Finding& finding : report.findings) {
    if (!known.contains({finding.code, finding.subject})) merged.findings.push_back(finding);
  }
  for (const Icd& icd : report.icds) {
    if (!is_broken(icd.status)) continue;
    const auto same = std::ranges::find(merged.icds, icd.id, &Icd::id);
    if (same == merged.icds.end()) {
      merged.icds.push_back(icd);
    } else if (!is_broken(same->status)) {
      *same = icd;
    }
  }
}

void refuse_overlap(const Report& report) {
  std::set<std::pair<std::string_view, std::string_view>> seen;
  for (const Result& result : report.results) {
    if (seen.emplace(result.device, result.name).second) continue;
    throw UsageError(fmt::format("the reports overlap: {} on {} is in them twice",
                                 shell_word(result.name), shell_word(result.device)));
  }
}

}  // namespace

Shard parse_shard(const std::string& text) {
  const auto number_in = [](const std::string& part) {
    std::uint32_t number = 0;
    const char* end = part.data() + part.size();
    return std::from_chars(part.data(), end, number).ptr == end ? number : 0;
  };
  const std::vector<std::string> parts = split(text, '/');
  const Shard shard{number_in(parts.front()), parts.size() == 2 ? number_in(parts.back()) : 0};
  if (shard.number == 0 || shard.number > shard.count || shard.count > most_shards) {
    throw UsageError(fmt::format("--shard takes K/N, with K from 1 to N and N at most {}, not {}",
                                 most_shards, shell_word(text)));
  }
  return shard;
}

std::vector<CaseBatch> batches_of(Shard shard, std::vector<CaseBatch> all) {
  if (shard.count == 1) return all;
  // Each batch, from the largest down, goes to the shard with the fewest cases. Dealing group by
  // group gives every shard its share of each, whatever the group costs. Shuffling a group keeps a
  // regular pattern, such as the formats that a device supports, from falling to one shard.
  std::vector<std::tuple<std::size_t, std::string_view, std::uint64_t, std::size_t>> turns;
  for (const CaseBatch& batch : all) {
    turns.emplace_back(batch.size(), group_of(batch.front()), digest_of(batch.front()),
                       turns.size());
  }
  std::sort(turns.rbegin(), turns.rend());
  std::set<std::pair<std::size_t, std::uint32_t>> loads;
  for (std::uint32_t number = 1; number <= shard.count; ++number) loads.emplace(0, number);
  for (const auto& [size, group, digest, index] : turns) {
    const auto [load, number] = loads.extract(loads.begin()).value();
    loads.emplace(load + size, number);
    if (number != shard.number) all[index].clear();
  }
  std::erase(all, CaseBatch());
  return all;
}

std::string plan_of(const std::vector<CaseBatch>& all, const Expectations& expectations) {
  std::uint64_t cases = 0;
  std::uint64_t of_cuda = 0;
  std::string rest = expectations_text(expectations);
  for (const CaseBatch& batch : all) {
    for (const std::string& name : batch) (is_cuda_case(name) ? of_cuda : cases) += digest_of(name);
    rest += batch.front();
  }
  return hexadecimal(cases) + '-' + hexadecimal(digest_of(rest)) +
         (of_cuda == 0 ? "" : '-' + hexadecimal(of_cuda));
}

std::string devices_in_words(const Report& report) {
  std::vector<std::string> parts;
  for (const auto& [icd, platform, device] : devices_of(report.icds)) {
    const std::string version = driver_version_of({icd, platform, device});
    parts.push_back(fmt::format("{} of {}{} on {}", title_of(*device), platform->name,
                                version.empty() ? "" : " " + version, icd->architecture));
  }
  // A name must equal itself after it has been saved.
  return parts.empty() ? "no device" : printable(plain_json(join(parts, ", ")));
}

void Merge::check_fits(const std::string& name, const Report& report) const {
  const auto expect_same = [&](std::string_view what, const auto& mine, const auto& others) {
    if (mine == others) return;
    throw UsageError(fmt::format("{} is not of the same run as {}: it has {}{}, not {}", name,
                                 first_name_, what, mine, others));
  };
  const Tool& tool = report.tool;
  const Tool& first = merged_.tool;
  expect_same("clvet ", tool.version, first.version);
  expect_same("a shard count of ", tool.shards->count, first.shards->count);
  expect_same("level ", name_of(tool.level), name_of(first.level));
  expect_same("seed ", tool.seed, first.seed);
  expect_same("--strict ", tool.strict, first.strict);
  expect_same("", devices_in_words(report), devices_in_words(merged_));
  if (tool.shards->plan == first.shards->plan) return;
  expect_same("", patterns_in_words(tool), patterns_in_words(first));
  throw UsageError(
      fmt::format("{} is not of the same run as {}: it had other expectations, or a clvet with "
                  "other cases",
                  name, first_name_));
}

void Merge::add(const std::string& name, Report report) {
  if (!report.tool.shards) {
    throw UsageError(name + " is not a shard: merge joins the reports of `check --shard K/N`");
  }
  const bool is_first = !merged_.tool.shards;
  if (!is_first) check_fits(name, report);
  std::vector<std::uint32_t> held = std::exchange(report.tool.shards->held, {});
  for (const std::uint32_t shard : held) {
    const auto [source, is_new] = sources_.emplace(shard, name);
    if (is_new) continue;
    throw UsageError(fmt::format("{} and {} both hold shard {} of {}", source->second, name, shard,
                                 report.tool.shards->count));
  }
  if (!report.complete && report.tool.command != "merge") held.clear();

  if (is_first) {
    merged_ = std::move(report);
    first_name_ = name;
  } else {
    add_findings_and_faults(merged_, report);
    std::ranges::move(report.results, std::back_inserter(merged_.results));
    std::ranges::move(report.measurements, std::back_inserter(merged_.measurements));
  }
  std::ranges::copy(held, std::back_inserter(merged_.tool.shards->held));
}

Report Merge::finish() && {
  refuse_overlap(merged_);
  Shards& shards = merged_.tool.shards.value();
  std::sort(shards.held.begin(), shards.held.end());
  merged_.complete = shards.held.size() == shards.count && has_every_case(merged_, shards.plan);
  merged_.tool.command = merged_.complete ? "check" : "merge";
  if (merged_.complete) merged_.tool.shards.reset();
  return std::move(merged_);
}

void sort_results(Report& report, const Catalogue& catalogue) {
  std::unordered_map<std::string_view, std::size_t> devices;
  for (const DeviceOfIcd& listed : devices_of(report.icds)) {
    devices.emplace(listed.device->id, devices.size());
  }
  std::unordered_map<std::string_view, std::size_t> cases;
  for (const auto& batch : catalogue.batches) {
    for (const CatalogueEntry& entry : batch) cases.emplace(entry.name, cases.size());
  }
  std::vector<std::tuple<std::size_t, std::size_t, std::string_view, std::size_t>> places;
  for (const Result& result : report.results) {
    const auto known = cases.find(result.name);
    places.emplace_back(devices.at(result.device),
                        known != cases.end() ? known->second : cases.size(), result.name,
                        places.size());
  }
  std::sort(places.begin(), places.end());
  std::vector<Result> sorted;
  sorted.reserve(places.size());
  for (const auto& place : places) sorted.push_back(std::move(report.results[std::get<3>(place)]));
  report.results = std::move(sorted);
}

}  // namespace clvet
