#include "probes/cli/named_files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "probes/cli/expectation_files.hpp"
#include "probes/system/file_identity.hpp"
#include "probes/system/files.hpp"
#include "probes/text/wording.hpp"

namespace clvet {
namespace {

struct NamedFile {
  /// Such as `--output`, or `the report` for a word that follows no option.
  std::string role;
  std::string path;
  std::optional<FileIdentity> identity;

  std::string title() const { return path.empty() ? role : role + ' ' + shell_word(path); }
};

std::vector<NamedFile> inputs_of(const Options& options) {
  std::vector<NamedFile> inputs;
  const auto add = [&inputs](const char* role, const std::string& path) {
    if (path == "-") {
      inputs.push_back({"standard input", "", identity_of(STDIN_FILENO)});
    } else if (!path.empty()) {
      inputs.push_back({role, path, identity_of(path)});
    }
  };
  for (const std::string& path : options.reports) add("the report", path);
  if (options.command == "show") add("the report", options.saved_report);
  for (const std::string& path : expectation_paths(options.expect)) add("--expect", path);
  add("--resume", options.resume);
  for (const std::string& name : options.devices.icds) {
    // Any other word is an ICD's id.
    if (!real_path(name).empty() && name.find_first_of("/.") != std::string::npos)
      add("--icd", name);
  }
  return inputs;
}

std::vector<NamedFile> outputs_of(const Options& options) {
  std::vector<NamedFile> outputs;
  const auto add = [&outputs](const char* option, const std::string& path, const char* instead) {
    if (path == "-") throw UsageError(fmt::format("{} takes a file, not -; {}", option, instead));
    if (!path.empty()) outputs.push_back({option, path, identity_of(path)});
  };
  if (options.output.empty() || options.output == "-") {
    outputs.push_back({"standard output", "", identity_of(STDOUT_FILENO)});
  } else {
    add("--output", options.output, "");
  }
  constexpr const char* taken = "standard output is for the report";
  if (options.resume.empty()) add("--journal", options.journal, taken);
  add("--write-expect", options.write_expect, taken);
  add("--picture", options.picture, taken);
  if (options.command == "report") add("--json", options.saved_report, "try --format json");
  return outputs;
}

/// What the caller has opened for this program to write to, as with `>> log`.
std::vector<NamedFile> redirections() {
  std::vector<int> descriptors{STDOUT_FILENO, STDERR_FILENO};
  for (const std::string& name : names_in("/proc/self/fd")) descriptors.push_back(std::stoi(name));
  std::vector<NamedFile> files;
  for (const int descriptor : descriptors) {
    if ((fcntl(descriptor, F_GETFL) & O_ACCMODE) == O_RDONLY) continue;
    files.push_back({descriptor == STDOUT_FILENO   ? "standard output"
                     : descriptor == STDERR_FILENO ? "standard error"
                                                   : fmt::format("descriptor {}", descriptor),
                     "", identity_of(descriptor)});
  }
  return files;
}

void refuse_if_among(const NamedFile& output, const std::vector<NamedFile>& others) {
  for (const NamedFile& other : others) {
    if (!output.identity || output.identity != other.identity) continue;
    // A baseline is brought up to date in place.
    if (output.role == "--write-expect" && other.role == "--expect") continue;
    throw UsageError(fmt::format("{} and {} are the same file, and one would spoil the other",
                                 output.title(), other.title()));
  }
}

}  // namespace

void check_named_files(const Options& options) {
  const std::vector<NamedFile> outputs = outputs_of(options);
  std::vector<NamedFile> others = inputs_of(options);
  for (const NamedFile& output : outputs) {
    refuse_if_among(output, others);
    others.push_back(output);
    if (!output.path.empty() && !names_a_stream(output.path))
      refuse_if_among(output, redirections());
  }
  for (const NamedFile& output : outputs) {
    if (!output.path.empty()) check_replaceable(output.path);
  }
}

}  // namespace clvet
