// clvet exec: runs a program with one ICD visible, or once for each.
#include <fmt/core.h>

#include <algorithm>

#include "probes/cli/commands.hpp"
#include "probes/cli/invocation.hpp"
#include "probes/cli/output.hpp"
#include "probes/doctor/fixes.hpp"
#include "probes/doctor/lab.hpp"
#include "probes/doctor/suspects.hpp"
#include "probes/runner/foreground.hpp"
#include "probes/runner/survey.hpp"
#include "probes/system/architecture.hpp"
#include "probes/text/wording.hpp"

namespace clvet {
namespace {

/// A driver to run the command on.
struct Stage {
  std::string icd;
  ListedDevice device;
  /// Those without which it offers no device.
  EnvironmentChanges needed;
  /// Those that hide every other driver.
  EnvironmentChanges selecting;
};

struct Drivers {
  std::vector<Stage> working;
  /// All of them, each with the devices that it has once it is enabled.
  std::vector<Icd> listed;
  /// What is wrong with each of the others.
  std::vector<std::string> broken;
  /// Those that load, and offer no device.
  std::vector<std::string> idle;
  /// The options that ask for a driver or a device by name, and get no device.
  std::vector<std::string> absent;
  /// What there is, if that is not what was asked for.
  std::vector<std::string> remarks;
};

/// Lists an ICD that has no device again, with each variable that might give it one.
EnvironmentChanges enable(const Invocation& invocation, Icd& icd) {
  if (icd.status != IcdStatus::empty) return {};
  for (const Change& change : enabling(icd, find_hardware(), Environment::of_this_process())) {
    Icd again{.id = icd.id, .architecture = icd.architecture, .library = icd.library};
    EnvironmentChanges changes = changes_of({change});
    survey_icd(invocation.supervisor, {listing_limit(invocation.options), false, changes}, again);
    if (again.status == IcdStatus::empty) continue;
    again.file = icd.file;
    again.option = icd.option;
    icd = std::move(again);
    return changes;
  }
  return {};
}

/// A loader that probes had to bypass may still take a folder of ICDs, or have no other to show.
bool shows_it_alone(const Invocation& invocation, const Setup& setup, const Icd& icd,
                    const Stage& stage) {
  if (!icd.direct) return true;
  const Seconds limit = listing_limit(invocation.options);
  EnvironmentChanges changes = stage.selecting;
  changes.insert(stage.needed.begin(), stage.needed.end());
  const Icd seen = Lab(invocation.supervisor, setup, {limit, limit}).list({changes});
  return std::ranges::equal(seen.platforms, icd.platforms, {}, &Platform::name, &Platform::name);
}

void add_drivers(const Invocation& invocation, const Setup& setup, Drivers& drivers) {
  for (Icd icd : setup.icds) {
    if (!setup.in_use(icd)) continue;
    Stage stage{.icd = icd.id, .needed = enable(invocation, icd)};
    drivers.listed.push_back(icd);
    if (is_broken(icd.status)) {
      drivers.broken.push_back(fmt::format("{} is broken: {}", icd.id, icd.message));
      continue;
    }
    if (icd.status == IcdStatus::empty) drivers.idle.push_back(icd.id + " has no device");
    const std::vector<Icd> selected = select_devices({icd}, invocation.options.devices);
    if (devices_of(selected).empty()) continue;
    stage.device = *devices_of(selected).front().device;
    stage.selecting = fix::selecting(icd, setup.loader.rules);
    stage.selecting.emplace("OCL_ICD_FILENAMES", std::nullopt);
    stage.selecting.emplace("OCL_ICD_DEFAULT_PLATFORM", std::nullopt);
    if (shows_it_alone(invocation, setup, icd, stage)) {
      drivers.working.push_back(std::move(stage));
    } else {
      drivers.broken.push_back(
          fmt::format("the loader cannot be made to show {} alone; see `clvet doctor`", icd.id));
    }
  }
}

/// The command is taken to be of this program's architecture, unless the selection names another.
Options for_one_architecture(Options options) {
  DeviceSelection& selection = options.devices;
  const std::string names = join(selection.icds, " ") + " " + join(selection.devices, " ");
  if (!selection.architectures.empty()) return options;
  for (const Architecture& each : installed_architectures()) {
    if (names.find("@" + each.name) != std::string::npos) {
      selection.architectures.push_back(each.name);
    }
  }
  if (selection.architectures.empty() && installed_architectures().size() > 1) {
    selection.architectures = {own_architecture().name};
  }
  return options;
}

Drivers find_drivers(const Options& options) {
  const Supervisor supervisor;
  Invocation invocation{.options = options, .supervisor = supervisor, .apis = {"opencl"}};
  const Setup setup = find_devices(invocation, Reach::registered);
  Drivers drivers{.remarks = invocation.remarks};
  add_drivers(invocation, setup, drivers);
  for (const Setup& other : setup.others) add_drivers(invocation, other, drivers);
  drivers.absent = unmatched_options(drivers.listed, options.devices);
  if (supervisor.interrupted()) throw Interrupted();
  // First those that programs get as things are.
  std::stable_partition(drivers.working.begin(), drivers.working.end(),
                        [](const Stage& stage) { return stage.needed.empty(); });
  return drivers;
}

/// Gives the status that a shell would.
int run_on(const Stage& stage, const std::vector<std::string>& command) {
  std::string settings;
  EnvironmentChanges changes = stage.selecting;
  for (const auto& [name, value] : stage.needed) {
    settings += fmt::format(", with {}={}", name, shell_word(value.value_or("")));
    changes[name] = value;
  }
  changes["CLVET_ICD"] = stage.icd;
  const std::string title = title_of(stage.device);
  complain(fmt::format("running {} on {}{}", shell_word(command.front()), title, settings));
  const std::string refusal =
      split(complaint("cannot run " + printable(command.front())), '\n').front();
  const CommandEnd end = run_in_foreground(command, changes, refusal);
  if (end.status != 0) {
    complain(fmt::format("{} {} on {}", shell_word(command.front()), end.words, title));
  }
  return end.status;
}

ExitCode run_on_each(const Drivers& drivers, const std::vector<std::string>& command) {
  constexpr int skipped = static_cast<int>(ExitCode::no_device);
  int failure = 0;
  bool passed = false;
  std::vector<std::string> outcomes;
  for (const Stage& stage : drivers.working) {
    const int status = run_on(stage, command);
    if (failure == 0 && status != skipped) failure = status;
    passed = passed || status == 0;
    const char* word = status == skipped ? "skipped" : "FAILED";
    outcomes.push_back(fmt::format("{} {}", stage.icd, status == 0 ? "passed" : word));
  }
  outcomes.insert(outcomes.end(), drivers.broken.begin(), drivers.broken.end());
  outcomes.insert(outcomes.end(), drivers.idle.begin(), drivers.idle.end());
  complain(join(outcomes, "; "));
  if (failure != 0) return static_cast<ExitCode>(failure);
  if (!drivers.broken.empty() || !drivers.absent.empty()) return ExitCode::failed;
  return passed ? ExitCode::ok : ExitCode::no_device;
}

}  // namespace

ExitCode exec_command(const Options& options) {
  if (options.program.empty()) {
    throw UsageError("exec needs a command: clvet exec [--each] -- COMMAND [ARGUMENT...]");
  }
  const Drivers drivers = find_drivers(for_one_architecture(options));
  for (const std::string& option : drivers.absent) complain(option + " selects no device");
  if (options.each && !drivers.working.empty()) return run_on_each(drivers, options.program);
  for (const std::string& fault : drivers.broken) complain(fault);
  if (!drivers.working.empty() && drivers.absent.empty()) {
    return static_cast<ExitCode>(run_on(drivers.working.front(), options.program));
  }
  for (const std::string& remark : drivers.remarks) complain(remark);
  complain(shell_word(options.program.front()) + " was not run");
  return drivers.broken.empty() && drivers.working.empty() ? ExitCode::no_device : ExitCode::failed;
}

}  // namespace clvet
