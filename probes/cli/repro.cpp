// clvet repro: runs one case with its calls traced, and prints a C program that shows its failure.
#include <fmt/core.h>

#include <filesystem>

#include "probes/cli/commands.hpp"
#include "probes/cli/invocation.hpp"
#include "probes/cli/output.hpp"
#include "probes/runner/survey.hpp"
#include "probes/system/files.hpp"
#include "probes/system/host.hpp"
#include "probes/system/identity.hpp"
#include "probes/text/redaction.hpp"
#include "probes/text/wording.hpp"

namespace clvet {
namespace {

/// The one case that the user's word names, at any level.
CatalogueEntry named_case(const Catalogue& catalogue, const std::string& pattern) {
  std::vector<std::string> names;
  for (const CaseBatch& batch : select_cases(catalogue, {false, Level::full, {pattern}})) {
    names.insert(names.end(), batch.begin(), batch.end());
  }
  for (const auto& batch : catalogue.batches) {
    for (const CatalogueEntry& entry : batch) {
      if (entry.name == pattern || (names.size() == 1 && entry.name == names[0])) return entry;
    }
  }
  throw UsageError(fmt::format("{} names {}, such as {}; repro takes one", shell_word(pattern),
                               counted(names.size(), "case"), names[0]));
}

std::vector<std::string> heading(const Report& report, const DeviceOfIcd& listed,
                                 const Result& result) {
  constexpr std::size_t most_lines = 12;
  std::vector<std::string> said = split(result.message, '\n');
  said.resize(std::min(said.size(), most_lines));
  std::vector<std::string> lines{
      result.name,
      fmt::format("on {}, of {} {}, on {}:", listed.device->name, listed.platform->name,
                  listed.device->properties.text("CL_DRIVER_VERSION"), report.host.architecture)};
  for (const std::string& line : said) lines.push_back("  " + line);
  if (!result.spec.empty()) lines.push_back("See " + result.spec + ".");
  const bool died = result.outcome != Outcome::fail;
  lines.insert(lines.end(),
               {"",
                fmt::format("  cc repro.c -lOpenCL -lm && ./a.out [PART-OF-A-DEVICE-NAME{}]",
                            died ? " [SECONDS]" : ""),
                "",
                fmt::format("It {} on the fault, exits 0 without it, and 77 where it cannot run.",
                            died ? "dies or exits 1" : "exits 1"),
                "With no argument it takes only the device above, and sets the variables it needs.",
                fmt::format("Written by clvet {} with the seed {}.", report.tool.version,
                            report.tool.seed)});
  return lines;
}

/// `use` says what is private in such a text.
ProgramText for_program(const std::string& text, const Redactor& redactor,
                        Redactor::Use use = Redactor::Use::text) {
  if (redactor(text, use) == text) return {text};
  return {redactor(shell_word(text), Redactor::Use::command), true};
}

Transcribe request_for(const Report& report, const DeviceOfIcd& listed, const Result& result,
                       const std::string& trace) {
  const Redactor redactor = redactor_for(report, own_identity());
  const Icd& icd = *listed.icd;
  const std::string library = icd.library_path.empty() ? icd.library : icd.library_path;
  const std::string file =
      icd.file.ends_with(".icd") ? std::filesystem::absolute(icd.file).string() : library;
  Transcribe request{.trace = trace,
                     .heading = heading(report, listed, result),
                     .platform = for_program(listed.platform->name, redactor, Redactor::Use::name),
                     .device = for_program(listed.device->name, redactor, Redactor::Use::name),
                     .index = std::stoul(listed.device->id.substr(icd.id.size() + 1)),
                     .icd = for_program(file, redactor),
                     .library = for_program(library, redactor)};
  // A driver in the loader's place is no ICD, and a loader that was given it might never return.
  if (report.host.loader && real_path(report.host.loader->path) == real_path(library))
    request.icd = {};
  for (std::string& line : request.heading) line = redactor(line);
  for (const auto& [name, value] : icd.variables) {
    // The program names its one driver to the loader.
    if (name.starts_with("OCL_ICD_") || name == "OPENCL_VENDOR_PATH") continue;
    // A placeholder for a GPU's UUID would hide every device.
    if (!has_blank(redactor(value, Redactor::Use::command)))
      request.variables[name] = for_program(value, redactor);
  }
  return request;
}

ExitCode print_program(const Invocation& invocation, const DeviceOfIcd& listed,
                       const Result& result, const std::string& trace) {
  Transcript transcript{.refusal = "only OpenCL calls are recorded"};
  try {
    if (listed.icd->api == "opencl") {
      transcript = ProbeProcess(invocation.supervisor, *listed.icd)
                       .ask<Transcript>(request_for(invocation.report, listed, result, trace),
                                        {Seconds(600)});
    }
  } catch (const ProbeLost& lost) {
    transcript.refusal = "the probe that writes the program " + lost.message;
  }
  if (transcript.refusal.empty()) {
    return print(transcript.program, invocation.options) ? ExitCode::ok : ExitCode::incomplete;
  }
  complain(fmt::format("{} fails on {}, but cannot be replayed: {}", result.name,
                       title_of(*listed.device), transcript.refusal));
  complain("the failure: " + split(result.message, '\n')[0]);
  return ExitCode::incomplete;
}

}  // namespace

ExitCode repro_command(const Options& options) {
  const Supervisor supervisor;
  if (supervisor.scratch_folder().empty()) {
    throw std::runtime_error("there is no temporary folder to record the calls in; check TMPDIR");
  }
  const Catalogue catalogue = ask_for_catalogue(supervisor);
  const CatalogueEntry entry = named_case(catalogue, options.patterns.at(0));
  Invocation invocation{options, supervisor};
  narrow_apis(invocation, catalogue, {{entry.name}});
  Report& report = invocation.report;
  report.tool = {CLVET_VERSION, options.command, std::max(options.level, entry.level),
                 options.seed};
  report.host = describe_host();
  find_registered_devices(invocation);

  const std::string trace = path_in(supervisor.scratch_folder(), "calls");
  bool passed = false;
  for (const DeviceOfIcd& listed : devices_of(report.icds)) {
    Report run = report;
    run.icds = select_devices(report.icds, {.devices = {listed.device->id}});
    run_cases(supervisor, {{entry.name}}, {.limit = case_limit(options), .trace = trace}, run);
    if (supervisor.interrupted()) return ExitCode::incomplete;
    for (const Result& result : run.results) {
      if (is_failure(result.outcome)) return print_program(invocation, listed, result, trace);
      const bool skipped = result.outcome == Outcome::skip;
      passed = passed || !skipped;
      invocation.remarks.push_back(
          fmt::format("{} {} on {}{}", entry.name, skipped ? "is skipped" : "passes",
                      title_of(*listed.device), skipped ? ": " + result.message : ""));
    }
  }
  for (const std::string& remark : invocation.remarks) complain(remark);
  if (!passed) return ExitCode::no_device;
  complain("there is no failure to reproduce; give the --seed and --level of the run that failed");
  return ExitCode::usage;
}

}  // namespace clvet
