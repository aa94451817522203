#include "probes/runner/batch_runner.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "probes/runner/device_marks.hpp"
#include "suites/framework/case_name.hpp"

namespace clvet {
namespace {

constexpr int most_failed_opens = 3;
/// After so many failures in a row the next case is likely to fail too, and halving would cost two
/// builds for each. Cases then run one at a time, until one does not fail.
constexpr std::size_t long_streak = 3;

class Stopwatch {
 public:
  double seconds() const { return Seconds(std::chrono::steady_clock::now() - start_).count(); }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// A defect that sometimes crashes has damaged the probe when it does not, and a later case would
/// take the blame.
bool is_known_to_crash(const std::string& name, const Expectations& expectations) {
  const auto is_signal = [](const std::string& symptom) { return symptom.starts_with("SIG"); };
  return std::ranges::any_of(expectations, [&](const Defect& defect) {
    return std::ranges::any_of(defect.cases, [&](const ExpectedCases& it) {
      return (std::ranges::count(it.outcomes, Outcome::crash) != 0 ||
              std::ranges::any_of(it.symptoms, is_signal)) &&
             selects(it.pattern, name);
    });
  });
}

/// The calls that the case is listed to hang in. One that is merely slow is listed with `hang:*`.
std::set<std::string> known_hangs(const std::string& name, const Expectations& expectations) {
  constexpr std::string_view mark = "hang:";
  std::set<std::string> calls;
  for (const Defect& defect : expectations) {
    for (const ExpectedCases& entry : defect.cases) {
      for (const std::string& symptom : entry.symptoms) {
        if (symptom.starts_with(mark) && selects(entry.pattern, name))
          calls.insert(symptom.substr(mark.size()));
      }
    }
  }
  return calls;
}

}  // namespace

Target::Target(const DeviceOfIcd& listed, const Tool& tool)
    : device(listed.device->id),
      icd(listed.icd),
      open{.index = static_cast<std::uint32_t>(std::stoul(device.substr(icd->id.size() + 1))),
           .seed = tool.seed,
           .level = tool.level,
           .lost = icd->lost} {}

BatchRunner::BatchRunner(const Supervisor& supervisor, Target& target, Allowance allowance,
                         BatchEvents events)
    : supervisor_(supervisor), target_(target), allowance_(allowance), events_(std::move(events)) {}

void BatchRunner::run(CaseBatch cases) {
  // A benchmark gives the same figure whatever ran before it.
  if (!cases.front().starts_with(bench_prefix)) offer_ballast();
  shared_symptoms_.clear();
  streak_ = expects_crashes_ ? long_streak : 0;
  proposals_.reset();
  has_enough_ = false;
  run_part(std::move(cases));
  // A miscompiled kernel may have written anywhere.
  if (provokes_compiler_ && has_failed_) close();
  has_failed_ = false;
}

void BatchRunner::run(Proposals proposals) {
  CaseBatch cases;
  for (const auto& entry : proposals.jobs) cases.push_back(entry.first);
  streak_ = 0;
  proposals_ = std::move(proposals);
  has_enough_ = false;
  run_part(std::move(cases));
}

void BatchRunner::run_part(CaseBatch cases) {
  if (has_enough_) return;
  while (streak_ >= long_streak && cases.size() > 1) {
    run_part({cases.front()});
    cases.erase(cases.begin());
  }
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

  // Beside other probes, a batch that starves is kept whole, to run again when they have ended.
  const bool is_final =
      cases.size() == 1 || (shared.obstacle != Obstacle::none && !allowance_.alone);
  // A probe that died as it prepared has not said what the cases use.
  if (is_final && !probe_ && !proposals_ && is_failure(shared.outcome) && !open_probe())
    prepare(cases, true);
  for (const std::string& name : is_final ? cases : CaseBatch()) finish(name, {shared});
  if (shared.outcome == Outcome::fail) recover();
  if (is_final) return;
  shared_symptoms_ = shared.symptoms;
  const auto middle = cases.begin() + static_cast<std::ptrdiff_t>(cases.size() / 2);
  run_part({cases.begin(), middle});
  run_part({middle, cases.end()});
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
                  .presumed = true,
                  .obstacle = Obstacle::device_lost};
  }
  Result failure{.outcome = Outcome::fail};
  try {
    probe_.emplace(supervisor_, *target_.icd, target_.variables);
    failure.message = open_same_device();
    // What a driver prints as it loads belongs to the listing, not to the first case.
    failure.output = probe_->take_output();
    if (failure.message.empty()) {
      target_.failed_opens = 0;
      cases_of_probe_ = 0;
      was_offered_ballast_ = false;
      resident_when_opened_ = probe_->resident_bytes();
      return std::nullopt;
    }
    probe_.reset();
  } catch (const ProbeLost& lost) {
    failure = result_of(lost);
  }
  if (failure.obstacle == Obstacle::out_of_memory) return failure;
  ++target_.failed_opens;
  failure.message.insert(0, "not run: ");
  failure.obstacle = Obstacle::device_lost;
  return failure;
}

std::string BatchRunner::open_same_device() {
  const Patience patience{allowance_.limit};
  auto listing =
      probe_->ask<Listing>(ListDevices{.lost = target_.open.lost, .devices_only = true}, patience);
  while (!listing.whole) listing = probe_->receive<Listing>(patience);
  const std::optional<std::uint32_t> index =
      find_again(target_.icd->device_marks, target_.open.index, marks_of(listing.platforms));
  if (!index) {
    return "the driver no longer offers this device, or one that cannot be told from it" +
           (listing.message.empty() ? "" : ": " + listing.message);
  }
  OpenDevice request = target_.open;
  request.index = *index;
  return probe_->ask<Readiness>(request, patience).failure;
}

std::optional<Result> BatchRunner::presumed_result(const std::string& name) const {
  if (const auto hang = target_.hangs.presumption(name)) {
    return Result{.outcome = Outcome::timeout,
                  .message = hang->reason,
                  .call = hang->call,
                  .presumed = true,
                  .symptoms = {"hang:" + hang->call}};
  }
  std::optional<Result> crash = target_.crashes.presumption(name);
  if (!crash) return std::nullopt;
  // Expectations that tell this case from the one that crashed are evidence against the guess.
  const bool is_known = is_listed(*crash, target_.expectations);
  crash->name = name;
  return is_listed(*crash, target_.expectations) == is_known ? crash : std::nullopt;
}

void BatchRunner::hold_back_presumed(CaseBatch& cases) {
  std::erase_if(cases, [this](const std::string& name) {
    const std::optional<Result> presumed = presumed_result(name);
    if (!presumed) return false;
    // A case that the device lacks something for is still a skip.
    CaseBatch unsettled{name};
    if (!open_probe()) prepare(unsettled, true);
    if (!unsettled.empty()) finish(name, {*presumed});
    return true;
  });
}

Result BatchRunner::prepare(CaseBatch& cases, bool screen_only) {
  const Stopwatch stopwatch;
  Result shared;
  try {
    PrepareBatch request{cases, screen_only};
    Patience patience = target_.hangs.patience(cases.front(), allowance_.limit);
    if (proposals_) {
      for (const std::string& name : cases) request.jobs.push_back(proposals_->jobs.at(name));
      patience = {proposals_->to_build * std::sqrt(cases.size())};
    }
    auto prepared = probe_->ask<Prepared>(request, patience);
    provokes_compiler_ = prepared.provokes_compiler;
    uses_.merge(prepared.uses);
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
  CaseBatch doubtful;
  for (; next != cases.end() && probe_ && !has_enough_ && !presumed_result(*next); ++next) {
    if (cases.size() > 1) events_.starting({*next});
    const Stopwatch stopwatch;
    CaseRan ran;
    try {
      ran = probe_->ask<CaseRan>(RunCase{*next}, patience_to_run(*next, Seconds(shared.seconds)));
      ran.result.output = probe_->take_output();
    } catch (const ProbeLost& lost) {
      ran.result = result_of(lost);
    }
    Result& result = ran.result;
    result.seconds = share_of_preparing + stopwatch.seconds();
    result.output.insert(0, std::exchange(shared.output, ""));
    result.calls.insert(result.calls.begin(), shared.calls.begin(), shared.calls.end());
    const bool failed = result.outcome == Outcome::fail;
    if (is_in_doubt(result, cases.size() > 1, cases_of_probe_++ == 0)) {
      // One that crashed comes first, since its probe will be fresh.
      doubtful.insert(doubtful.begin(), *next);
    } else {
      finish(*next, std::move(ran));
    }
    if (failed && !provokes_compiler_ && is_known_to_crash(*next, target_.expectations)) {
      probe_.reset();
    } else if (failed) {
      recover();
    }
  }
  retire_if_bloated();
  for (const std::string& name : doubtful) run_part({name});
  run_part({next, cases.end()});
}

Patience BatchRunner::patience_to_run(const std::string& name, Seconds preparing) const {
  if (proposals_) return {proposals_->to_run};
  const Seconds most = allowance_.limit;
  // The time of the build tells how slow or busy the machine is.
  Patience patience = target_.hangs.patience(
      name, provokes_compiler_ ? std::clamp(10 * preparing, most / 10, most) : most);
  patience.suspects.merge(known_hangs(name, target_.expectations));
  return patience;
}

bool BatchRunner::is_in_doubt(const Result& result, bool has_company,
                              bool is_first_of_probe) const {
  if (!provokes_compiler_ || (proposals_ && !proposals_->confirms)) return false;
  if (result.outcome == Outcome::crash) return has_company || !is_first_of_probe;
  return has_company &&
         (result.outcome == Outcome::fail || (proposals_ && is_failure(result.outcome)));
}

void BatchRunner::recover() {
  try {
    if (!probe_->ask<Readiness>(Recover(), {std::min(allowance_.limit, Seconds(5))})
             .failure.empty()) {
      probe_.reset();
    }
  } catch (const ProbeLost&) {
    probe_.reset();
  }
}

void BatchRunner::offer_ballast() {
  constexpr std::size_t lasting = 32;
  if (!probe_ || cases_of_probe_ < lasting || target_.refuses_ballast) return;
  if (std::exchange(was_offered_ballast_, true)) return;
  try {
    if (probe_->ask<Readiness>(TakeBallast(), {allowance_.limit}).failure.empty()) return;
  } catch (const ProbeLost&) {
    // It only saves time, and its calls have cases of their own.
  }
  target_.refuses_ballast = true;
  probe_.reset();
}

void BatchRunner::retire_if_bloated() {
  if (probe_ && probe_->resident_bytes() > resident_when_opened_ + allowance_.growth) close();
}

Result BatchRunner::result_of(const ProbeLost& lost) {
  Result result{.outcome = lost.how == IcdStatus::hung ? Outcome::timeout : Outcome::crash,
                .message = "the driver " + lost.message,
                .call = lost.call,
                .output = probe_->take_output(),
                .symptoms = {lost.symptom},
                .site = lost.site.empty() ? "" : lost.site + "+0x" + lost.offset};
  probe_.reset();
  if (lost.starved) {
    has_starved_ = true;
    result.outcome = Outcome::skip;
    result.symptoms.clear();
    result.obstacle = Obstacle::out_of_memory;
    result.message = "not judged: the probe " + lost.message;
  }
  return result;
}

void BatchRunner::finish(const std::string& name, CaseRan ran) {
  Result& result = ran.result;
  result.device = target_.device;
  result.name = name;
  auto uses = uses_.extract(name);
  result.uses.clear();
  if (uses && result.outcome != Outcome::skip) result.uses = std::move(uses.mapped());
  if (result.obstacle == Obstacle::device_lost) result.symptoms = {"device-lost"};
  result.seconds = std::round(result.seconds * 1e6) / 1e6;
  has_failed_ = has_failed_ || is_failure(result.outcome);
  if (proposals_) {
    has_enough_ = has_enough_ || (proposals_->suffices && proposals_->suffices(result));
  } else if (result.obstacle == Obstacle::none && result.outcome != Outcome::skip) {
    // An endless kernel says nothing of the calls that wait for it.
    if (!provokes_compiler_) target_.hangs.add(result);
    target_.crashes.add(result);
    const bool crashed = result.outcome == Outcome::crash;
    const bool as_shared = is_failure(result.outcome) && result.symptoms == shared_symptoms_;
    streak_ = crashed || as_shared ? streak_ + 1 : 0;
    expects_crashes_ = crashed && (result.presumed || expects_crashes_);
  }
  events_.finished(std::move(ran));
}

}  // namespace clvet
