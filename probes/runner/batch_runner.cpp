#include "probes/runner/batch_runner.hpp"

#include <cmath>
#include <utility>

namespace clvet {
namespace {

constexpr int most_failed_opens = 3;
/// Drivers leak. A probe that has grown by this much is replaced between batches.
constexpr std::size_t most_growth = std::size_t{448} << 20U;

class Stopwatch {
 public:
  double seconds() const { return Seconds(std::chrono::steady_clock::now() - start_).count(); }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace

BatchRunner::BatchRunner(const Supervisor& supervisor, Target& target, Seconds limit,
                         BatchEvents events)
    : supervisor_(supervisor), target_(target), limit_(limit), events_(std::move(events)) {}

void BatchRunner::run(CaseBatch cases) {
  hold_back_presumed(cases);
  if (cases.empty()) return;
  if (const std::optional<Result> failure = open_probe()) {
    for (const std::string& name : cases) finish(name, {*failure});
    return;
  }
  Result shared = cases.size() == 1 && events_.starting_is_costly ? prepare(cases, true) : Result();
  if (!cases.empty() && shared.outcome == Outcome::pass) {
    events_.starting(cases);
    shared = prepare(cases, false);
  }
  if (cases.empty()) return;
  if (shared.outcome == Outcome::pass) return run_prepared(std::move(cases), std::move(shared));

  if (cases.size() == 1) finish(cases.front(), {shared});
  if (shared.outcome == Outcome::fail) recover();
  if (cases.size() == 1) return;
  const auto middle = cases.begin() + static_cast<std::ptrdiff_t>(cases.size() / 2);
  run({cases.begin(), middle});
  run({middle, cases.end()});
}

void BatchRunner::close() {
  try {
    if (probe_) probe_->finish(Seconds(2));
  } catch (const ProbeLost&) {
    // How a driver exits is judged when it is listed.
  }
  probe_.reset();
}

std::optional<Result> BatchRunner::open_probe() {
  if (probe_) return std::nullopt;
  if (target_.failed_opens >= most_failed_opens) {
    return Result{.outcome = Outcome::fail,
                  .message = "not run: the device can no longer be opened",
                  .presumed = true};
  }
  Result failure{.outcome = Outcome::fail};
  try {
    probe_.emplace(supervisor_, *target_.icd, target_.variables);
    failure.message = probe_->ask<Readiness>(target_.open, {limit_}).failure;
    // What a driver prints as it loads belongs to the listing, not to the first case.
    failure.output = probe_->take_output();
    if (failure.message.empty()) {
      target_.failed_opens = 0;
      resident_when_opened_ = probe_->resident_bytes();
      return std::nullopt;
    }
    probe_.reset();
  } catch (const ProbeLost& lost) {
    failure = result_of(lost);
  }
  ++target_.failed_opens;
  return failure;
}

void BatchRunner::hold_back_presumed(CaseBatch& cases) {
  std::erase_if(cases, [this](const std::string& name) {
    const auto presumption = target_.hangs.presumption(name);
    if (!presumption) return false;
    // A case that the device lacks something for is still a skip.
    CaseBatch unsettled{name};
    if (!open_probe()) prepare(unsettled, true);
    if (unsettled.empty()) return true;
    finish(name, {{.outcome = Outcome::timeout,
                   .message = presumption->reason,
                   .call = presumption->call,
                   .presumed = true}});
    return true;
  });
}

Result BatchRunner::prepare(CaseBatch& cases, bool screen_only) {
  const Stopwatch stopwatch;
  Result shared;
  try {
    auto prepared = probe_->ask<Prepared>(PrepareBatch{cases, screen_only},
                                          target_.hangs.patience(cases.front(), limit_));
    for (const Result& result : prepared.settled) {
      if (std::erase(cases, result.name) != 0) finish(result.name, {result});
    }
    shared = std::move(prepared.shared);
    shared.output = probe_->take_output();
  } catch (const ProbeLost& lost) {
    shared = result_of(lost);
  }
  shared.seconds = stopwatch.seconds();
  return shared;
}

void BatchRunner::run_prepared(CaseBatch cases, Result shared) {
  const double share_of_preparing = shared.seconds / static_cast<double>(cases.size());
  auto next = cases.begin();
  for (; next != cases.end() && probe_ && !target_.hangs.presumption(*next); ++next) {
    if (cases.size() > 1) events_.starting({*next});
    const Stopwatch stopwatch;
    CaseRan ran;
    try {
      ran = probe_->ask<CaseRan>(RunCase{*next}, target_.hangs.patience(*next, limit_));
      ran.result.output = probe_->take_output();
    } catch (const ProbeLost& lost) {
      ran.result = result_of(lost);
    }
    Result& result = ran.result;
    result.seconds = share_of_preparing + stopwatch.seconds();
    result.output.insert(0, std::exchange(shared.output, ""));
    result.calls.insert(result.calls.begin(), shared.calls.begin(), shared.calls.end());
    const bool failed = result.outcome == Outcome::fail;
    finish(*next, std::move(ran));
    if (failed) recover();
  }
  retire_if_bloated();
  run({next, cases.end()});
}

void BatchRunner::recover() {
  try {
    if (!probe_->ask<Readiness>(Recover(), {std::min(limit_, Seconds(5))}).failure.empty()) {
      probe_.reset();
    }
  } catch (const ProbeLost&) {
    probe_.reset();
  }
}

void BatchRunner::retire_if_bloated() {
  if (probe_ && probe_->resident_bytes() > resident_when_opened_ + most_growth) close();
}

Result BatchRunner::result_of(const ProbeLost& lost) {
  Result result{.outcome = lost.how == IcdStatus::hung ? Outcome::timeout : Outcome::crash,
                .message = "the driver " + lost.message,
                .call = lost.call,
                .output = probe_->take_output()};
  probe_.reset();
  return result;
}

void BatchRunner::finish(const std::string& name, CaseRan ran) {
  Result& result = ran.result;
  result.device = target_.device;
  result.name = name;

  result.seconds = std::round(result.seconds * 1e6) / 1e6;
  target_.hangs.add(result);
  events_.finished(std::move(ran));
}

}  // namespace clvet
