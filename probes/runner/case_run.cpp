#include "probes/runner/case_run.hpp"

#include <fmt/core.h>

#include <cmath>
#include <deque>
#include <unordered_map>

#include "probes/runner/batch_runner.hpp"
#include "probes/runner/progress.hpp"
#include "probes/runner/side_by_side.hpp"
#include "probes/runner/work_queue.hpp"
#include "suites/framework/case_name.hpp"

namespace clvet {
namespace {

/// One run of batches for each device and group. Item `i` is batch `i % count` of device `i /
/// count`.
std::deque<WorkQueue::Run> runs_of(const std::vector<CaseBatch>& batches, std::size_t devices) {
  std::deque<WorkQueue::Run> runs;
  for (std::size_t item = 0; item < devices * batches.size(); ++item) {
    const std::size_t index = item % batches.size();
    if (index == 0 || group_of(batches[index][0]) != group_of(batches[index - 1][0])) {
      runs.push_back({item, item});
    }
    ++runs.back().end;
  }
  return runs;
}

class CaseRun {
 public:
  CaseRun(const Supervisor& supervisor, const std::vector<CaseBatch>& batches,
          const RunOptions& options, const Report& report)
      : supervisor_(supervisor), batches_(batches), options_(options) {
    for (const auto& [icd, platform, device] : devices_of(report.icds)) {
      const auto index =
          static_cast<std::uint32_t>(std::stoul(device->id.substr(icd->id.size() + 1)));
      Target& target = targets_.emplace_back();
      target.device = device->id;
      target.library = icd->library;
      target.open = {index, report.tool.seed, report.tool.level, options.record_calls};
    }
    for (const CaseBatch& batch : batches) {
      for (const std::string& name : batch) {
        order_.emplace(name, order_.size());
        ++group_sizes_[group_of(name)];
      }
    }
    for (const auto& [name, place] : order_) total_weight_ += weight_of(name);
    total_weight_ *= static_cast<double>(targets_.size());
    slots_.resize(targets_.size() * order_.size());
  }

  void run() {
    WorkQueue queue(runs_of(batches_, targets_.size()), options_.jobs);
    side_by_side(options_.jobs, options_.jobs, [&](std::size_t worker) {
      std::optional<BatchRunner> runner;
      while (const std::optional<std::size_t> item = queue.next(worker)) {
        const std::size_t device = *item / batches_.size();
        if (!runner || &runner->target() != &targets_[device]) {
          if (runner) runner->close();
          runner.emplace(supervisor_, targets_[device], options_.limit, events_for(device));
        }
        runner->run(batches_[*item % batches_.size()]);
      }
      if (runner) runner->close();
    });
  }

  void move_into(Report& report) {
    for (std::optional<CaseRan>& ran : slots_) {
      if (!ran) continue;
      for (Measurement& figure : ran->measurements) {
        report.measurements.push_back({ran->result.device, std::move(figure)});
      }
      report.results.push_back(std::move(ran->result));
    }
  }

 private:
  /// A guess at a case's share of the time: the variants of a large group are cheap, or skipped.
  double weight_of(std::string_view name) const {
    return std::pow(static_cast<double>(group_sizes_.at(group_of(name))), -0.75);
  }

  BatchEvents events_for(std::size_t device) {
    const auto starting = [this, device](const CaseBatch& cases) {
      const std::string& id = targets_[device].device;
      progress_.set_activity(fmt::format("{} {}", id, cases.front()));
      if (options_.journal != nullptr) options_.journal->starting(id, cases);
    };
    const auto finished = [this, device](CaseRan ran) {
      if (options_.journal != nullptr) options_.journal->add(ran.result);
      const std::lock_guard lock(mutex_);
      done_weight_ += weight_of(ran.result.name);
      progress_.set_fraction(done_weight_ / total_weight_);
      const std::size_t slot = device * order_.size() + order_.at(ran.result.name);
      slots_[slot] = std::move(ran);
    };
    return {starting, finished};
  }

  const Supervisor& supervisor_;
  const std::vector<CaseBatch>& batches_;
  const RunOptions& options_;
  std::deque<Target> targets_;
  std::unordered_map<std::string_view, std::size_t> order_;
  std::unordered_map<std::string_view, std::size_t> group_sizes_;
  double total_weight_ = 0;
  Progress progress_;

  std::mutex mutex_;
  double done_weight_ = 0;
  std::vector<std::optional<CaseRan>> slots_;
};

}  // namespace

void run_cases(const Supervisor& supervisor, const std::vector<CaseBatch>& batches,
               const RunOptions& options, Report& report) {
  CaseRun run(supervisor, batches, options, report);
  run.run();
  run.move_into(report);
}

}  // namespace clvet
