// The steps that find the selected devices, and have the doctor examine them.
#include <fmt/core.h>

#include <algorithm>

#include "probes/cli/apis.hpp"
#include "probes/cli/architectures.hpp"
#include "probes/cli/invocation.hpp"
#include "probes/doctor/apt.hpp"
#include "probes/doctor/architectures.hpp"
#include "probes/doctor/cuda.hpp"
#include "probes/doctor/doctor.hpp"
#include "probes/doctor/driver_status.hpp"
#include "probes/doctor/working_driver.hpp"
#include "probes/report/finding_codes.hpp"
#include "probes/runner/survey.hpp"
#include "probes/system/cuda_files.hpp"
#include "probes/system/known_drivers.hpp"
#include "probes/system/vendors.hpp"
#include "probes/text/wording.hpp"

namespace clvet {
namespace {

std::string what_exists(const std::vector<Icd>& icds) {
  std::vector<std::string> parts;
  for (const Icd& icd : icds) {
    const std::vector<DeviceOfIcd> devices = devices_of(icd);
    if (devices.empty()) parts.push_back(fmt::format("{} ({})", icd.id, name_of(icd.status)));
    for (const DeviceOfIcd& listed : devices) {
      parts.push_back(
          fmt::format("{} [{}{}]", title_of(*listed.device), join(listed.device->types, "+"),
                      icd.option.empty() ? "" : ", with --icd " + shell_word(icd.option)));
    }
  }
  return join(parts, ", ");
}

/// An unregistered driver that nobody asked for by name breaks no program, whatever its state.
std::vector<Icd> survey(const Invocation& invocation, std::vector<Icd> icds, bool asked_for) {
  const Options& options = invocation.options;
  const bool every_property = options.all || options.command == "report";
  icds =
      survey_icds(invocation.supervisor, {listing_limit(options), every_property}, std::move(icds));
  for (Icd& icd : icds) {
    if (!asked_for && !icd.option.empty()) icd.status = IcdStatus::unregistered;
  }
  return icds;
}

bool holds_id(const std::vector<Icd>& icds, const Icd& icd) {
  return std::ranges::count(icds, icd.id, &Icd::id) != 0;
}

std::string cpu_driver_hint() {
  const std::string package = driver_for_any_processor().package;
  return package.empty() ? "" : fmt::format("; {} runs on the CPU", package);
}

/// Says what there is, when that is not what was asked for.
void remark_on_selection(Invocation& invocation, const Setup& setup, std::vector<Icd> installed) {
  const DeviceSelection& selection = invocation.options.devices;
  if (!devices_of(invocation.report.icds).empty()) return;
  const std::string& no_cuda = invocation.report.host.no_cuda;
  const bool wants_cuda =
      !invocation.apis.contains("opencl") || std::ranges::count(selection.icds, cuda_api) != 0;
  if (wants_cuda && !no_cuda.empty())
    return invocation.remarks.push_back("no CUDA device: " + no_cuda);
  std::vector<Icd> all = setup.icds;
  std::erase_if(installed, [&all](const Icd& icd) { return holds_id(all, icd); });
  std::ranges::move(survey(invocation, std::move(installed), false), std::back_inserter(all));
  const std::string lack =
      selection.empty() ? "there is no device" : "no device matches " + selection.text();
  invocation.remarks.push_back(
      all.empty()
          ? fmt::format("{}: no ICD is registered in {}{}", lack, setup.source, cpu_driver_hint())
          : fmt::format("{}; this machine has {}", lack, what_exists(all)));
}

/// Fails a run that has some device, but not all that was asked for by name. With none it exits 77.
void add_absences(Invocation& invocation, const std::vector<std::string>& absent,
                  const std::string& why) {
  if (devices_of(invocation.report.icds).empty()) return;
  for (const std::string& asked : absent) {
    invocation.report.findings.push_back({code_name(Code::selection_absent), Severity::error, asked,
                                          asked + " was asked for, but has no device here", why});
  }
}

void add_absent_devices(Invocation& invocation) {
  // The report lacks the devices that were not selected, and has those that clvet enabled.
  std::vector<Icd> all = invocation.listed;
  std::ranges::copy_if(invocation.report.icds, std::back_inserter(all), &Icd::enabled_by_clvet);
  add_absences(invocation, unmatched_options(all, invocation.options.devices),
               "the drivers that were asked have " + what_exists(invocation.listed) +
                   "\n`clvet doctor` says why a driver has no device");
}

void keep_those_in_use(Invocation& invocation, const Setup& setup) {
  std::erase_if(invocation.report.icds, [&setup](const Icd& icd) { return !setup.in_use(icd); });
  setup.remove_repeats(invocation.report.icds);
  add_absent_devices(invocation);
}

/// Adds what the doctor has against the driver itself. The rest of the machine has been examined.
void examine_enabled(Invocation& invocation, const Setup& machine, const Icd& enabled) {
  const Options& options = invocation.options;
  const auto other = std::ranges::find_if(machine.others, [&](const Setup& it) {
    return it.host.architecture == enabled.architecture;
  });
  Setup setup = other != machine.others.end() ? *other : machine;
  setup.icds = {enabled};
  setup.whole = false;
  const Lab lab(invocation.supervisor, setup, {listing_limit(options), case_limit(options)});
  try {
    for (const Finding& finding : diagnose(setup, options.devices, lab).findings) {
      const auto is_same = [&finding](const Finding& it) {
        return it.code == finding.code && it.subject == finding.subject;
      };
      const Site site = row_of(finding).site;
      if ((site == Site::driver || site == Site::first_kernel) &&
          std::ranges::none_of(invocation.report.findings, is_same)) {
        invocation.report.findings.push_back(finding);
      }
    }
  } catch (const Starved& starved) {
    invocation.report.findings.push_back(
        want_of_memory(enabled.id, enabled.id + " could not be examined: " + starved.what()));
  }
}

/// Lists each ICD again with the variables that the doctor found it to need.
void enable_drivers(Invocation& invocation, const Setup& setup) {
  std::vector<Icd>& icds = invocation.report.icds;
  for (const Icd& icd : invocation.listed) {
    const auto needed = setup.enabling.find(icd.id);
    if (needed == setup.enabling.end()) continue;
    Icd again{.id = icd.id,
              .architecture = icd.architecture,
              .file = icd.file,
              .library = icd.library,
              .option = icd.option,
              .enabled_by_clvet = true};
    for (const auto& [name, value] : needed->second) again.variables[name] = value.value();
    for (const Icd& enabled :
         select_devices(survey(invocation, {again}, true), invocation.options.devices)) {
      // They said that there is no device.
      if (devices_of(icds).empty()) invocation.remarks.clear();
      const auto old = std::ranges::find(icds, icd.id, &Icd::id);
      (old != icds.end() ? *old : icds.emplace_back()) = enabled;
      examine_enabled(invocation, setup, enabled);
    }
  }
  if (invocation.supervisor.interrupted()) throw Interrupted();
}

Setup find_registrations(Invocation& invocation) {
  const DeviceSelection& selection = invocation.options.devices;
  check_architectures(selection);
  const LoaderFacts facts =
      ask_about_loader(invocation.supervisor, listing_limit(invocation.options));
  invocation.report.host.loader = facts.loader;
  const LoaderVariables variables = LoaderVariables::of_this_process();
  return {.host = invocation.report.host,
          .loader = facts,
          .environment = Environment::of_this_process(),
          .source = registration_source(facts.rules, variables),
          .registered = registered_icds(facts.rules, variables),
          .whole = selection.icds.empty() && selection.devices.empty()};
}

std::vector<Finding> diagnose_all(const Invocation& invocation, Setup& setup) {
  const Options& options = invocation.options;
  std::vector<Finding> findings;
  const auto examine = [&](const Setup& one) {
    const Lab lab(invocation.supervisor, one, {listing_limit(options), case_limit(options)});
    Conclusions conclusions = diagnose(one, options.devices, lab);
    std::ranges::move(conclusions.findings, std::back_inserter(findings));
    setup.enabling.merge(conclusions.enabling);
  };
  const bool cuda_alone = setup.cuda && !setup.whole && setup.icds.empty();
  if (options.devices.covers(setup.host.architecture) && !cuda_alone) examine(setup);
  for (const Setup& other : setup.others) examine(other);
  if (setup.cuda) {
    const Lab lab(invocation.supervisor, setup, {listing_limit(options), case_limit(options)});
    for (const Finding& finding : diagnose_cuda(*setup.cuda, setup, lab)) {
      // A missing node keeps both APIs from the GPU, and is told once.
      const auto is_same = [&finding](const Finding& it) {
        return it.code == finding.code && it.subject == finding.subject &&
               row_of(it).site == Site::node;
      };
      std::erase_if(findings, is_same);
      findings.push_back(finding);
    }
  }
  std::ranges::copy(setup.absences, std::back_inserter(findings));
  return findings;
}

}  // namespace

Setup find_devices(Invocation& invocation, Reach reach) {
  const DeviceSelection& selection = invocation.options.devices;
  Report& report = invocation.report;
  Setup setup = find_registrations(invocation);
  const LoaderRules& rules = setup.loader.rules;
  std::vector<Icd> installed = setup.registered;
  std::ranges::move(unregistered_icds(setup.registered, rules, setup.environment),
                    std::back_inserter(installed));

  const bool only_registered = reach == Reach::registered && setup.whole;
  std::vector<Icd> candidates =
      for_each_architecture(only_registered ? setup.registered : installed);
  if (const std::optional<Icd> cuda = find_cuda_driver(invocation)) {
    add_with_unique_id(candidates, *cuda);
    installed.push_back(candidates.back());
  }
  std::vector<Icd> chosen = for_each_architecture(select_icds(candidates, selection, rules));
  const auto is_useless = [&](const Icd& icd) { return !invocation.apis.contains(icd.api); };
  std::erase_if(chosen, is_useless);
  std::erase_if(installed, is_useless);
  setup.icds = list_reachable(invocation, setup, std::move(chosen), [&](std::vector<Icd> icds) {
    return survey(invocation, std::move(icds), !selection.icds.empty());
  });
  link_same_hardware(setup.icds);
  invocation.listed = setup.icds;
  report.icds = select_devices(setup.icds, selection);
  report.findings = status_findings(report.icds);
  if (reach == Reach::registered) {
    std::ranges::copy(judge_readiness(devices_of(report.icds)),
                      std::back_inserter(report.findings));
  }
  std::ranges::copy(setup.absences, std::back_inserter(report.findings));
  if (invocation.supervisor.interrupted()) throw Interrupted();
  remark_on_selection(invocation, setup, std::move(installed));
  std::erase_if(setup.icds, [&](const Icd& icd) {
    return !setup.whole && icd.status == IcdStatus::unregistered && !holds_id(report.icds, icd);
  });
  if (const auto cuda = std::ranges::find_if(setup.icds, is_cuda); cuda != setup.icds.end()) {
    if (holds_id(report.icds, *cuda)) setup.cuda = *cuda;
    setup.icds.erase(cuda);
  }
  part_by_architecture(setup);
  return setup;
}

Setup examine_machine(Invocation& invocation) {
  Setup setup = find_devices(invocation, Reach::installed);
  try {
    invocation.report.findings = diagnose_all(invocation, setup);
  } catch (const Starved& starved) {
    if (ran_out_of_memory(invocation.report)) return setup;
    invocation.report.findings.push_back(want_of_memory(
        "the doctor", std::string("the doctor could not finish a trial: ") + starved.what()));
  }
  return setup;
}

void list_installed(Invocation& invocation) {
  find_devices(invocation, Reach::installed);
  add_absent_devices(invocation);
}

void examine_installed(Invocation& invocation) {
  examine_machine(invocation);
  add_absent_devices(invocation);
}

void examine_what_programs_get(Invocation& invocation) {
  keep_those_in_use(invocation, examine_machine(invocation));
}

void examine_and_enable(Invocation& invocation) {
  const Setup setup = examine_machine(invocation);
  enable_drivers(invocation, setup);
  keep_those_in_use(invocation, setup);
}

void find_registered_devices(Invocation& invocation) {
  find_devices(invocation, Reach::registered).remove_repeats(invocation.report.icds);
  add_absent_devices(invocation);
}

void add_absent_patterns(Invocation& invocation, const Catalogue& catalogue,
                         const CaseSelection& selection) {
  const Report& report = invocation.report;
  const std::string& no_cuda = report.host.no_cuda;
  add_absences(invocation, patterns_without_device(catalogue, selection, report.icds),
               no_cuda.empty() ? "its cases are of an API that no selected device has" : no_cuda);
}

}  // namespace clvet
