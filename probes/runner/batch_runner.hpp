// Runs batches on one device, with as many probes, one after another, as its driver makes it take.
#pragma once

#include <atomic>
#include <functional>
#include <optional>

#include "probes/runner/crash_history.hpp"
#include "probes/runner/hang_history.hpp"
#include "probes/runner/selection.hpp"
#include "probes/verdict/expectations.hpp"

namespace clvet {

/// One device, and what its workers have learnt about it.
struct Target {
  Target(const DeviceOfIcd& listed, const Tool& tool);

  std::string device;
  const Icd* icd = nullptr;
  OpenDevice open;
  EnvironmentChanges variables;
  Expectations expectations;
  HangHistory hangs;
  CrashHistory crashes;
  /// Probes in a row that could not open the device.
  std::atomic<int> failed_opens = 0;
  std::atomic<bool> refuses_ballast = false;
};

struct BatchEvents {
  /// These cases are about to do work on the device.
  std::function<void(const CaseBatch&)> starting;
  std::function<void(CaseRan)> finished;
  /// `starting` waits for the disk, so a case is screened first: most are skipped.
  bool starting_is_costly = false;
};

/// What one worker's probes may take.
struct Allowance {
  Seconds limit;
  /// A probe that has grown by so many bytes is replaced between batches.
  std::size_t growth = 0;
  /// No other probe runs, so a batch that runs out of memory is too large by itself.
  bool alone = false;
};

/// Cases that are not in the probes' catalogue. Nothing is presumed of one from the others.
struct Proposals {
  /// By the name of the case. They can be built as one program.
  std::map<std::string, generate::Job> jobs;
  /// For one job.
  Seconds to_build{};
  Seconds to_run{};
  /// A job that fails beside others is tried alone.
  bool confirms = true;
  /// If it is true of a result, the cases that have none yet get none.
  std::function<bool(const Result&)> suffices;
};

class BatchRunner {
 public:
  BatchRunner(const Supervisor& supervisor, Target& target, Allowance allowance,
              BatchEvents events);

  const Target& target() const { return target_; }
  /// Whether one of its probes was killed for want of memory.
  bool has_starved() const { return has_starved_; }

  /// Gives every case exactly one result. Throws Interrupted.
  void run(CaseBatch cases);
  void run(Proposals proposals);
  /// Lets the probe release what it holds, so that its driver leaves no files in its cache.
  void close();

 private:
  std::optional<Result> open_probe();
  /// Gives what went wrong, if anything did.
  std::string open_same_device();
  void run_part(CaseBatch cases);
  /// The result of a case that need not run, because those like it hung or crashed.
  std::optional<Result> presumed_result(const std::string& name) const;
  void hold_back_presumed(CaseBatch& cases);
  /// Removes the cases that it settles. Gives what came of the others' shared work.
  Result prepare(CaseBatch& cases, bool screen_only);
  void run_prepared(CaseBatch cases, Result shared);
  Patience patience_to_run(const std::string& name, Seconds preparing) const;
  /// Whether another kernel of the program, or one that damaged the probe, could be to blame.
  bool is_in_doubt(const Result& result, bool has_company, bool is_first_of_probe) const;
  void recover();
  /// Between batches, so that no case takes the blame if the driver fails in it.
  void offer_ballast();
  void retire_if_bloated();
  Result result_of(const ProbeLost& lost);
  void finish(const std::string& name, CaseRan ran);

  const Supervisor& supervisor_;
  Target& target_;
  Allowance allowance_;
  BatchEvents events_;
  std::optional<ProbeProcess> probe_;
  std::size_t resident_when_opened_ = 0;
  bool has_starved_ = false;
  std::size_t cases_of_probe_ = 0;
  bool was_offered_ballast_ = false;
  std::optional<Proposals> proposals_;
  bool has_enough_ = false;
  /// Of the latest batch that was prepared.
  bool provokes_compiler_ = false;
  /// As in Prepared, of the cases that have no result yet.
  std::map<std::string, std::vector<std::string>> uses_;
  /// Some case of the batch has.
  bool has_failed_ = false;
  /// The symptoms with which the batch's shared work last failed.
  std::vector<std::string> shared_symptoms_;
  /// The cases in a row that have crashed, or failed as the shared work did.
  std::size_t streak_ = 0;
  /// Every case has crashed since one was presumed to, so the next batch is likely to as well.
  bool expects_crashes_ = false;
};

}  // namespace clvet
