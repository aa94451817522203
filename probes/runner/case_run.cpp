#include "probes/runner/case_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <set>
#include <unordered_map>

#include "probes/runner/batch_runner.hpp"
#include "probes/runner/priority_queue.hpp"
#include "probes/runner/progress.hpp"
#include "probes/runner/resources.hpp"
#include "probes/runner/retries.hpp"
#include "probes/runner/side_by_side.hpp"
#include "probes/runner/work_queue.hpp"
#include "suites/framework/case_name.hpp"

namespace clvet {
namespace {

/// So many batches with a new failure on one device are tried again in a probe each. The rest
/// share probes, since a broken driver fails thousands.
constexpr std::size_t most_retries_alone = 32;

struct Item {
  std::size_t device;
  const CaseBatch* cases;
  bool needs_fresh_probe = false;
};

/// One run for each device and group. Many workers start on the long batches, which are runs of
/// their own, so that they end together.
std::vector<WorkQueue::Run> runs_of(const std::vector<Item>& items, std::size_t jobs) {
  const auto cost_if_long = [&](std::size_t index) {
    const std::chrono::milliseconds cost = likely_cost(*items[index].cases);
    return jobs > 2 && cost >= std::chrono::seconds(2) ? cost.count() : 0;
  };
  const auto key = [&](std::size_t index) {
    return std::tuple(items[index].device, group_of(items[index].cases->front()),
                      cost_if_long(index) == 0 ? items.size() : index);
  };
  std::vector<WorkQueue::Run> runs;
  for (std::size_t index = 0; index < items.size(); ++index) {
    if (index == 0 || key(index) != key(index - 1))
      runs.push_back({index, index, bottleneck_of(items[index].cases->front())});
    ++runs.back().end;
  }
  std::ranges::stable_sort(runs, {}, [&](const WorkQueue::Run& run) {
    return std::pair(items[run.begin].device, -cost_if_long(run.begin));
  });
  return runs;
}

class CaseRun {
 public:
  CaseRun(const Supervisor& supervisor, const std::vector<CaseBatch>& batches,
          const RunOptions& options, const Report& report)
      : supervisor_(supervisor), batches_(batches), options_(options) {
    for (const DeviceOfIcd& listed : devices_of(report.icds)) {
      Target& target = targets_.emplace_back(listed, report.tool);
      target.open.record = options.record_calls;
      target.variables = options.variables;
      target.open.trace = options.trace;
      target.expectations = expectations_for(listed, options.expectations);
    }
    for (const CaseBatch& batch : batches) {
      for (const std::string& name : batch) {
        order_.emplace(name, order_.size());
        ++group_sizes_[group_of(name)];
      }
    }
    if (options.catalogue != nullptr) rules_ = rules_by_case(*options.catalogue);
    for (std::size_t device = 0; device < targets_.size(); ++device) {
      for (const auto& entry : order_) {
        if (has_case(device, std::string(entry.first))) total_weight_ += weight_of(entry.first);
      }
    }
    slots_.resize(targets_.size() * order_.size());
    standings_.resize(slots_.size(), Standing::ran_once);
    if (options.earlier != nullptr) take_earlier(*options.earlier);
  }

  void run_all() {
    std::vector<Item> items;
    for (std::size_t device = 0; device < targets_.size(); ++device) {
      for (const CaseBatch& batch : batches_) {
        const CaseBatch& cases = without(batch, [&](const std::string& name) {
          return slot(device, name).has_value() || !has_case(device, name);
        });
        if (!cases.empty()) items.push_back({device, &cases});
      }
      if (options_.deadline) share_time(std::exchange(items, {}), targets_.size() - device);
    }
    work_through(items, &CaseRun::take_result, options_.jobs);
  }

  bool is_late() const {
    return options_.deadline && PriorityQueue::Clock::now() >= *options_.deadline;
  }

  /// By suite, and counted once for each device.
  std::map<std::string, std::uint64_t> cases_without_result() {
    std::map<std::string, std::uint64_t> counts;
    for (std::size_t device = 0; device < targets_.size(); ++device) {
      for (const auto& [name, index] : order_) {
        if (!slot(device, name) && has_case(device, std::string(name)))
          ++counts[std::string(suite_of(name))];
      }
    }
    return counts;
  }

  /// One probe at a time, each fresh, and whole batches, so that the results are what they would
  /// have been with more memory.
  void rerun_starved() {
    std::vector<Item> items;
    for (std::size_t device = 0; device < targets_.size(); ++device) {
      const auto is_starved = [&](const std::string& name) {
        return slot(device, name) && slot(device, name)->result.obstacle == Obstacle::out_of_memory;
      };
      for (const CaseBatch& batch : batches_) {
        if (std::ranges::any_of(batch, is_starved)) {
          items.push_back({device, &without_fatal(device, batch), true});
        }
      }
    }
    work_through(items, &CaseRun::take_if_starved, 1);
  }

  void retry_new_failures() {
    std::vector<std::vector<Retries>> causes;
    std::vector<Names> samples(targets_.size());
    for (std::size_t device = 0; device < targets_.size(); ++device) {
      for (const Retries& cause : causes.emplace_back(retries_among(results_of(device)))) {
        samples[device].insert(cause.samples.begin(), cause.samples.end());
      }
    }
    retry(samples);
    std::vector<Names> others(targets_.size());
    for (std::size_t device = 0; device < targets_.size(); ++device) {
      const auto is_flaky = [&](const std::string& name) {
        return slot(device, name).value().result.verdict == Verdict::flaky;
      };
      for (const Retries& cause : causes[device]) {
        if (std::ranges::none_of(cause.samples, is_flaky)) continue;
        others[device].insert(cause.others.begin(), cause.others.end());
      }
    }
    if (!supervisor_.interrupted()) retry(others);
  }

  void move_into(Report& report) {
    for (std::optional<CaseRan>& ran : slots_) {
      if (!ran) continue;
      for (Measurement& figure : ran->measurements) {
        report.measurements.push_back({ran->result.device, std::move(figure), ran->conditions});
      }
      report.results.push_back(std::move(ran->result));
    }
  }

 private:
  using Take = void (CaseRun::*)(std::size_t device, CaseRan&&);
  using Names = std::set<std::string>;

  /// Without the skips.
  std::vector<Result> results_of(std::size_t device) {
    std::vector<Result> results;
    for (const CaseBatch& batch : batches_) {
      for (const std::string& name : batch) {
        const std::optional<CaseRan>& ran = slot(device, name);
        if (ran && ran->result.outcome != Outcome::skip) results.push_back(ran->result);
      }
    }
    return results;
  }

  /// Whole batches, since another choice of cases would compile another program.
  void retry(const std::vector<Names>& names_by_device) {
    std::vector<Item> items;
    for (std::size_t device = 0; device < targets_.size(); ++device) {
      const auto is_worth_retrying = [&](const std::string& name) {
        if (!names_by_device[device].contains(name)) return false;
        const Result& result = slot(device, name).value().result;
        return result.verdict == Verdict::new_failure && result.obstacle == Obstacle::none &&
               standings_[place(device, name)] == Standing::ran_once &&
               !targets_[device].hangs.is_habit(result);
      };
      std::size_t retries = 0;
      for (const CaseBatch& batch : batches_) {
        if (std::ranges::none_of(batch, is_worth_retrying)) continue;
        items.push_back({device, &without_fatal(device, batch), ++retries <= most_retries_alone});
      }
    }
    work_through(items, &CaseRun::take_retry, options_.jobs);
  }

  /// A guess at a case's share of the time: the variants of a large group are cheap, or skipped.
  double weight_of(std::string_view name) const {
    return std::pow(static_cast<double>(group_sizes_.at(group_of(name))), -0.75);
  }

  bool has_case(std::size_t device, const std::string& name) const {
    return options_.catalogue == nullptr ||
           options_.catalogue->names_by_api.at(targets_[device].icd->api).contains(name);
  }

  std::size_t place(std::size_t device, std::string_view name) const {
    return device * order_.size() + order_.at(name);
  }

  std::optional<CaseRan>& slot(std::size_t device, std::string_view name) {
    return slots_[place(device, name)];
  }

  const CaseBatch& without(const CaseBatch& batch,
                           const std::function<bool(const std::string&)>& is_unwanted) {
    if (std::none_of(batch.begin(), batch.end(), is_unwanted)) return batch;
    std::erase_if(parts_of_batches_.emplace_back(batch), is_unwanted);
    return parts_of_batches_.back();
  }

  const CaseBatch& without_fatal(std::size_t device, const CaseBatch& batch) {
    return without(batch, [&](const std::string& name) {
      return standings_[place(device, name)] == Standing::fatal;
    });
  }

  void take_earlier(const SavedJournal& earlier) {
    // They are the same devices, but the journal's ids may be redacted.
    const std::vector<DeviceOfIcd> saved = devices_of(earlier.report.icds);
    for (std::size_t device = 0; device < targets_.size(); ++device) {
      for (std::size_t i = 0; i < earlier.standings.size(); ++i) {
        Result result = earlier.report.results[i];
        if (result.device != saved.at(device).device->id || !order_.contains(result.name)) continue;
        if (result.obstacle != Obstacle::none) continue;
        result.device = targets_[device].device;
        standings_[place(device, result.name)] = earlier.standings[i];
        targets_[device].hangs.add(result);
        targets_[device].crashes.add(result);
        if (earlier.standings[i] == Standing::fatal) {
          take_result(device, {result});
        } else {
          done_weight_ += weight_of(result.name);
          slot(device, result.name) = CaseRan{result};
        }
      }
    }
  }

  /// Runs one device's items, in its part of the time that is left for so many devices.
  void share_time(const std::vector<Item>& items, std::size_t devices) {
    std::vector<const CaseBatch*> batches;
    batches.reserve(items.size());
    for (const Item& item : items) batches.push_back(item.cases);
    const auto now = PriorityQueue::Clock::now();
    priorities_.emplace(batches, options_.jobs,
                        now + (options_.deadline.value() - now) / static_cast<int>(devices));
    for (const Result& earlier : results_of(targets_.size() - devices))
      priorities_->ran(earlier.name);
    work_through(*priorities_, items, &CaseRun::take_with_priority, options_.jobs);
  }

  void work_through(const std::vector<Item>& items, Take take, std::size_t jobs) {
    WorkQueue queue(runs_of(items, jobs), jobs);
    work_through(queue, items, take, jobs);
  }

  template <typename Queue>
  void work_through(Queue& queue, const std::vector<Item>& items, Take take, std::size_t jobs) {
    const Allowance allowance{options_.limit,
                              most_growth(jobs, supervisor_.limits().spare_memory()), jobs == 1};
    std::atomic<std::ptrdiff_t> may_leave = static_cast<std::ptrdiff_t>(jobs) - 1;
    side_by_side(jobs, jobs, [&](std::size_t worker) {
      std::optional<BatchRunner> runner;
      while (const std::optional<std::size_t> index = queue.next(worker)) {
        const Item& item = items[*index];
        Target& target = targets_[item.device];
        if (!runner || &runner->target() != &target || item.needs_fresh_probe) {
          if (runner) runner->close();
          runner.emplace(supervisor_, target, allowance, events_for(item.device, take));
        }
        runner->run(*item.cases);
        // There are too many probes for the memory. The last one stays, and does the others' work.
        if (runner->has_starved() && may_leave-- > 0) break;
      }
      if (runner) runner->close();
    });
  }

  BatchEvents events_for(std::size_t device, Take take) {
    const auto starting = [this, device](const CaseBatch& cases) {
      const std::string& id = targets_[device].device;
      progress_.set_activity(fmt::format("{} {}", id, cases.front()));
      if (options_.journal != nullptr) options_.journal->starting(id, cases);
    };
    return {starting, [this, device, take](CaseRan ran) { (this->*take)(device, std::move(ran)); },
            options_.journal != nullptr};
  }

  /// A probe weighs the failures that it lives to tell of.
  void weigh(Result& result) const {
    if (!is_failure(result.outcome) || result.impact) return;
    result.impact = Impact::unusable;
    const auto rule = rules_.find(result.name);
    if (rule == rules_.end() || result.obstacle != Obstacle::none) return;
    result.spec = rule->second->text;
    // A version bears only on the answers of a driver that gave one.
    result.impact = rule->second->bounded(Impact::unusable, result.outcome, Version());
  }

  void take_result(std::size_t device, CaseRan&& ran) {
    weigh(ran.result);
    give_verdict(ran.result, targets_[device].expectations);
    if (options_.journal != nullptr) options_.journal->add(ran.result);
    progress_.set_fraction((done_weight_ += weight_of(ran.result.name)) / total_weight_);
    std::optional<CaseRan>& kept = slot(device, ran.result.name);
    kept = std::move(ran);
  }

  void take_with_priority(std::size_t device, CaseRan&& ran) {
    if (ran.result.outcome != Outcome::skip) priorities_.value().ran(ran.result.name);
    take_result(device, std::move(ran));
  }

  void take_if_starved(std::size_t device, CaseRan&& ran) {
    if (slot(device, ran.result.name).value().result.obstacle != Obstacle::out_of_memory) return;
    done_weight_ -= weight_of(ran.result.name);
    take_result(device, std::move(ran));
  }

  void take_retry(std::size_t device, CaseRan&& ran) {
    Result& first = slot(device, ran.result.name).value().result;
    standings_[place(device, first.name)] = Standing::retried;
    if (first.verdict == Verdict::new_failure && !first.presumed &&
        (ran.result.outcome == Outcome::pass ||
         is_listed(ran.result, targets_[device].expectations))) {
      first.verdict = Verdict::flaky;
    }
    if (options_.journal != nullptr) options_.journal->add(first);
  }

  const Supervisor& supervisor_;
  const std::vector<CaseBatch>& batches_;
  const RunOptions& options_;
  std::deque<Target> targets_;
  std::unordered_map<std::string_view, std::size_t> order_;
  std::unordered_map<std::string_view, std::size_t> group_sizes_;
  RulesByCase rules_;
  double total_weight_ = 0;
  Progress progress_;
  std::optional<PriorityQueue> priorities_;
  std::atomic<double> done_weight_ = 0;
  /// By device and case. Only the worker that holds a batch touches its slots.
  std::vector<std::optional<CaseRan>> slots_;
  /// Whether each slot has had its second run, in this run or in the one that it resumes.
  std::vector<Standing> standings_;
  std::deque<CaseBatch> parts_of_batches_;
};

}  // namespace

void run_cases(const Supervisor& supervisor, const std::vector<CaseBatch>& batches,
               const RunOptions& options, Report& report) {
  CaseRun run(supervisor, batches, options, report);
  run.run_all();
  if (!supervisor.interrupted()) run.rerun_starved();
  if (options.retry_failures && !supervisor.interrupted() && !run.is_late())
    run.retry_new_failures();
  if (options.deadline && !supervisor.interrupted())
    report.tool.left_out = run.cases_without_result();
  run.move_into(report);
}

}  // namespace clvet
