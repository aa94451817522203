#include "probes/cli/resume.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "probes/cli/report_files.hpp"
#include "probes/report/wording.hpp"
#include "probes/system/files.hpp"

namespace clvet {
namespace {

/// They decide which devices there are, and a shell has lost them after a reboot.
constexpr std::array device_variables{
    "OCL_ICD_VENDORS",      "OPENCL_VENDOR_PATH",   "OCL_ICD_FILENAMES",
    "POCL_DEVICES",         "RUSTICL_ENABLE",       "RUSTICL_FEATURES",
    "CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "LP_CL"};

RunStart start_of(const Options& options, const Expectations& expectations) {
  RunStart start{options.arguments, real_path(".")};
  for (const char* name : device_variables) {
    if (const char* value = std::getenv(name)) start.environment[name] = value;
  }
  if (!options.expect.empty()) start.expectations = expectations_text(expectations);
  return start;
}

void check_same_run(const Report& now, const Report& before, const std::string& path) {
  if (const std::string unlike = unlikeness(before, now); !unlike.empty()) {
    throw UsageError(fmt::format(
        "{} cannot be resumed here: its run had {}; `clvet show` gives its results so far", path,
        unlike));
  }
  if (now.tool.shards.value_or(Shards()).plan != before.tool.shards.value_or(Shards()).plan) {
    throw UsageError(path + " cannot be resumed: this clvet deals other cases to its shard");
  }
}

bool gives(const Options& options, const std::string& option) {
  return std::ranges::any_of(options.arguments, [&option](const std::string& argument) {
    return argument == option || argument.starts_with(option + '=');
  });
}

Options options_in(const RunStart& start, const std::string& path) {
  std::vector<const char*> words{"clvet"};
  for (const std::string& argument : start.arguments) words.push_back(argument.c_str());
  try {
    const auto options = parse_command_line(static_cast<int>(words.size()), words.data());
    if (options && options->command == "check") return *options;
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{}: in the journal's arguments, {}", path, error.what()));
  }
  throw UsageError(path + ": the journal's arguments are not those of `clvet check`");
}

/// The command that started the run may be repeated with `--resume`, but not changed.
void refuse_changes(const Options& given, const Options& run) {
  const auto refuse_if = [&](bool changed, std::string_view what) {
    if (!changed) return;
    std::vector<std::string> words{"clvet"};
    for (const std::string& argument : run.arguments) words.push_back(shell_word(argument));
    throw UsageError(fmt::format("--resume cannot change {}: {} is the journal of `{}`", what,
                                 given.resume, join(words, " ")));
  };
  refuse_if(!given.patterns.empty() && given.patterns != run.patterns, "the patterns");
  refuse_if(!given.devices.empty() && given.devices.text() != run.devices.text(), "the devices");
  refuse_if(gives(given, "--level") && given.level != run.level, "--level");
  refuse_if(gives(given, "--seed") && given.seed != run.seed, "--seed");
  refuse_if(given.shard && given.shard != run.shard, "--shard");
  refuse_if(!given.expect.empty() && given.expect != run.expect, "--expect");
  refuse_if(given.strict && !run.strict, "--strict");
  refuse_if(given.list_cases, "a run into --list");
  refuse_if(!given.journal.empty() && real_path(given.journal) != real_path(given.resume),
            "--journal");
}

/// The user's path, for use from another folder.
std::string anchored(const std::string& path) { return path == "-" ? path : absolute_path(path); }

}  // namespace

void open_journal(std::optional<Journal>& journal, const Invocation& invocation,
                  const Expectations& expectations) {
  const Options& options = invocation.options;
  if (invocation.earlier != nullptr) {
    check_same_run(invocation.report, invocation.earlier->report, options.resume);
    journal.emplace(options.journal, *invocation.earlier);
  } else if (!options.journal.empty()) {
    journal.emplace(options.journal, start_of(options, expectations), invocation.report);
  }
}

SavedJournal read_journal(const std::string& path) {
  if (path == "-") throw UsageError("--resume adds to its journal, so it needs a file, not stdin");
  const FileContent start = read_regular_file(path, 1);
  if (!start.error.empty()) throw UsageError(fmt::format("{}: {}", input_name(path), start.error));
  try {
    return parse_journal(read_input(path), boot_id());
  } catch (const BadFile& error) {
    throw UsageError(fmt::format("{}: {}", input_name(path), error.what()));
  }
}

Options restore_run(const Options& given, const RunStart& start) {
  Options run = options_in(start, given.resume);
  refuse_changes(given, run);
  run.resume = anchored(given.resume);
  run.journal = run.resume;
  if (given.jobs) run.jobs = given.jobs;
  if (given.timeout) run.timeout = given.timeout;
  run.verbose |= given.verbose;
  run.calls |= given.calls;
  if (gives(given, "--format")) {
    run.format = given.format;
    run.output.clear();
  }
  if (!given.output.empty()) run.output = anchored(given.output);
  if (!given.write_expect.empty()) run.write_expect = anchored(given.write_expect);

  if (chdir(start.folder.c_str()) != 0) {
    // A path that was relative to a folder that is gone would now name some other file.
    for (std::string* path : {&run.output, &run.write_expect}) {
      if (!path->starts_with('/')) path->clear();
    }
  }
  for (const char* name : device_variables) {
    const auto recorded = start.environment.find(name);
    if (recorded != start.environment.end()) setenv(name, recorded->second.c_str(), 0);
  }
  return run;
}

}  // namespace clvet
