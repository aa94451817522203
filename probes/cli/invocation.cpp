#include "probes/cli/invocation.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "probes/cli/output.hpp"
#include "probes/doctor/driver_status.hpp"
#include "probes/report/formats.hpp"
#include "probes/runner/survey.hpp"
#include "probes/system/files.hpp"
#include "probes/system/host.hpp"
#include "probes/system/vendors.hpp"
#include "suites/framework/case_name.hpp"

namespace clvet {
namespace {

Seconds listing_limit(const Options& options) { return Seconds(options.timeout.value_or(20)); }

Seconds case_limit(const Options& options) {
  return Seconds(options.timeout.value_or(options.level == Level::full ? 600 : 60));
}

std::string what_exists(const std::vector<Icd>& icds) {
  std::vector<std::string> parts;
  for (const Icd& icd : icds) {
    const std::vector<DeviceOfIcd> devices = devices_of(icd);
    if (devices.empty()) parts.push_back(fmt::format("{} ({})", icd.id, name_of(icd.status)));
    for (const DeviceOfIcd& listed : devices) {
      parts.push_back(
          fmt::format("{} [{}]", title_of(*listed.device), join(listed.device->types, "+")));
    }
  }
  return join(parts, ", ");
}

/// The surveyed ICDs, and the registered ones that the selection passed over.
std::vector<Icd> with_the_others(const Invocation& invocation, std::vector<Icd> surveyed,
                                 std::vector<Icd> registered) {
  std::erase_if(registered, [&surveyed](const Icd& other) {
    return std::any_of(surveyed.begin(), surveyed.end(),
                       [&other](const Icd& icd) { return icd.id == other.id; });
  });
  const SurveyOptions options{listing_limit(invocation.options)};
  for (Icd& icd : survey_icds(invocation.supervisor, options, std::move(registered))) {
    surveyed.push_back(std::move(icd));
  }
  return surveyed;
}

}  // namespace

ExitCode with_probes(const Options& options, const std::function<void(Invocation&)>& steps) {
  if (!options.output.empty()) check_replaceable(options.output);
  std::optional<Supervisor> supervisor(std::in_place);
  Invocation invocation{options, *supervisor};
  Report& report = invocation.report;
  report.tool = {CLVET_VERSION, options.command, options.level, options.seed, options.strict};
  report.host = describe_host();
  try {
    steps(invocation);
  } catch (const Interrupted&) {
    // What was learnt so far is printed below.
  }
  report.complete = !supervisor->interrupted();
  supervisor.reset();

  const bool written = print_report(report, options);
  for (const std::string& remark : invocation.remarks) complain(remark);
  return written && !invocation.output_lost ? judge(report).code : ExitCode::incomplete;
}

void find_devices(Invocation& invocation) {
  const Options& options = invocation.options;
  Report& report = invocation.report;
  const LoaderFacts facts = ask_about_loader(invocation.supervisor, listing_limit(options));
  report.host.loader = facts.loader;
  const LoaderVariables variables = LoaderVariables::of_this_process();
  const std::vector<Icd> registered = registered_icds(facts.rules, variables);
  const std::vector<Icd> surveyed =
      survey_icds(invocation.supervisor, {listing_limit(options), options.all},
                  select_icds(registered, options.devices, facts.rules));
  report.icds = select_devices(surveyed, options.devices);
  for (Icd& icd : report.icds) icd.architecture = report.host.architecture;
  report.findings = status_findings(report.icds);
  if (invocation.supervisor.interrupted()) throw Interrupted();
  if (!devices_of(report.icds).empty()) {
    for (const std::string& option : unmatched_options(surveyed, options.devices)) {
      invocation.remarks.push_back(option + " selects nothing; `clvet list` shows what there is");
    }
    return;
  }

  const std::vector<Icd> all = with_the_others(invocation, surveyed, registered);
  const std::string lack = options.devices.empty() ? "there is no device"
                                                   : "no device matches " + options.devices.text();
  invocation.remarks.push_back(
      all.empty() ? fmt::format("{}: no ICD is registered in {}; pocl-opencl-icd runs on any CPU",
                                lack, registration_source(facts.rules, variables))
                  : fmt::format("{}; this machine has {}", lack, what_exists(all)));
}

void check_devices(Invocation& invocation, const CaseSelection& selection, std::size_t jobs,
                   const Expectations& expectations) {
  const Options& options = invocation.options;
  Report& report = invocation.report;
  report.tool.level = selection.level;
  // First, so that a bad pattern is refused at once, and on a machine with no device too.
  const std::vector<CaseBatch> batches =
      select_cases(ask_for_catalogue(invocation.supervisor), selection);
  find_devices(invocation);

  std::optional<Journal> journal;
  if (!options.journal.empty()) journal.emplace(options.journal, options.arguments, report);
  run_cases(invocation.supervisor, batches,
            {case_limit(options), jobs, options.calls, journal ? &*journal : nullptr, expectations,
             !selection.benchmarks},
            report);
  if (!journal) return;
  journal->close(!invocation.supervisor.interrupted());
  if (journal->failure().empty()) return;
  invocation.remarks.push_back(journal->failure());
  invocation.output_lost = true;
}

std::size_t jobs_for(const Options& options) {
  // Each probe holds a compiler and a context, and they share one device.
  constexpr std::size_t most_useful = 8;
  return options.jobs.value_or(std::min(usable_processors(), most_useful));
}

ExitCode list_cases(const Options& options, const CaseSelection& selection) {
  const Catalogue catalogue = ask_for_catalogue(Supervisor());
  std::vector<std::string> names;
  for (const CaseBatch& batch : select_cases(catalogue, selection)) {
    for (const std::string& name : batch) {
      names.push_back(name.substr(selection.benchmarks ? bench_prefix.size() : 0));
    }
  }
  const std::string text =
      options.format == "json" ? names_as_json(names) : join(names, "\n") + '\n';
  return print(text, options) ? ExitCode::ok : ExitCode::incomplete;
}

}  // namespace clvet
