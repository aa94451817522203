// What the runner and a probe say to each other: one JSON line each way, in lock-step, so the
// runner always knows which case a crash, a hang or a print belongs to.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "probes/report/report.hpp"
#include "probes/system/loader_rules.hpp"
#include "suites/framework/spec_rule.hpp"
#include "suites/generate/job.hpp"

namespace clvet {

/// A probe is started as `PROBE PROTOCOL LIBRARY`. The library is an argument since a path need
/// not be valid UTF-8.
inline constexpr std::string_view protocol_argument = "--protocol=1";
/// The probe's end of a socket pair.
inline constexpr int message_descriptor = 3;
/// A memory file that holds the CallNote.
inline constexpr int note_descriptor = 4;

struct DescribeLoader {};
struct LoaderFacts {
  std::optional<Loader> loader;
  LoaderRules rules;
  std::string error;  ///< The dynamic linker's words, when there is no loader.
};

/// Whose platforms a probe is after, and which ICDs its loader may load.
enum class Scope {
  alone,            ///< Its ICD's, with no other loaded.
  accompanied,      ///< Its ICD's, with all that the environment registers.
  every_platform,   ///< All that the environment registers, as a program gets them.
  default_platform  ///< The one that a program gets for NULL.
};
constexpr EnumNames<4> names_of(Scope /*tag*/) {
  return {"alone", "accompanied", "every-platform", "default-platform"};
}

struct ListDevices {
  bool all = false;
  Scope scope = Scope::alone;
  /// The subjects of queries that ended an earlier probe, each with the error to give instead.
  std::map<std::string, std::string> lost;
  /// Leave out the libraries around the driver, such as cuDNN, which are slow to load.
  bool devices_only = false;
};
/// Sent early with the devices' names, in case the rest never comes, and again when `whole`.
struct Listing {
  bool whole = true;
  IcdStatus status = IcdStatus::ok;
  std::string message;
  /// The ICD's, or the loader's when the platforms are not one ICD's.
  std::string library_path;
  bool direct = false;
  /// The devices have no ids yet.
  std::vector<Platform> platforms;
  Rejection rejection = Rejection::none;
};

struct ListCases {};
struct CatalogueEntry {
  std::string name;
  Level level = Level::standard;
  /// An index into the catalogue's rules.
  std::uint32_t rule = 0;
};
struct Catalogue {
  std::vector<SpecRule> rules;
  std::vector<std::vector<CatalogueEntry>> batches;
  /// Filled by the runner, which joins the probes' catalogues. A benchmark can be of both APIs.
  std::map<std::string, std::set<std::string>> names_by_api;
};

struct OpenDevice {
  std::uint32_t index = 0;  ///< Among all the devices of the ICD.
  std::uint64_t seed = 1;
  Level level = Level::standard;
  bool record = false;
  /// As in ListDevices, so that the devices are counted as they were listed.
  std::map<std::string, std::string> lost;
  /// A file to write each call to as it is made, so that a crash loses none.
  std::string trace;
};
/// Asks whether the device still works after a case has failed.
struct Recover {};
/// Tells a probe that has lasted to make the objects that speed up its later cases, if any do.
struct TakeBallast {};
/// Answers OpenDevice, Recover and TakeBallast.
struct Readiness {
  std::string failure;
};

struct KernelContent {
  /// The names of the everyday features that it uses; without a list, all.
  std::optional<std::vector<std::string>> features;
  /// If it fails, find the features to blame.
  bool narrow = false;
};
/// Builds and runs a kernel that no cache holds. The CallNote's subject is `launching` once the
/// program is built.
struct RunFirstKernel {
  static constexpr std::string_view launching = "launching";
  std::uint32_t index = 0;  ///< Among all the devices of the ICD.
  Scope scope = Scope::alone;
  KernelContent content;
};
struct FeatureTrial {
  std::string name;
  bool built = false;
  /// Empty when it works.
  std::string failure;
};
struct FirstKernelRan {
  bool built = false;
  std::string failure;
  /// The names of all the features that the device must have, by group.
  std::map<std::string, std::vector<std::string>> offered;
  /// What narrowing found of each feature. Empty if even a plain kernel fails.
  std::vector<FeatureTrial> features;
};

struct PrepareBatch {
  std::vector<std::string> cases;
  /// Only find the cases that the device lacks something for.
  bool screen_only = false;
  /// If the cases are not the catalogue's: what each of them runs.
  std::vector<generate::Job> jobs;
};
struct Prepared {
  /// Cases that need not run, nearly always skips.
  std::vector<Result> settled;
  /// What came of the others' shared work. With `pass`, each of them can run.
  Result shared;
  /// As in BasicBatch.
  bool provokes_compiler = false;
  /// Result::uses, by the case's name. It is told now, since the probe may not outlive the case.
  std::map<std::string, std::vector<std::string>> uses;
};

struct RunCase {
  std::string name;
};
struct CaseRan {
  Result result;
  std::vector<Measurement> measurements;
  std::optional<Conditions> conditions;
};

/// A text in a reproducer.
struct ProgramText {
  std::string text;
  /// It is quoted for a shell, and has `$HOME` and the like in place of what is private.
  bool is_shell_word = false;
};

/// Turns the file of OpenDevice::trace into a C program. Loads no driver.
struct Transcribe {
  std::string trace;
  /// The lines of the program's opening comment.
  std::vector<std::string> heading;
  /// The device that the program takes unless it is told otherwise: these names, and its index in
  /// its ICD.
  ProgramText platform;
  ProgramText device;
  std::size_t index = 0;
  /// The ICD's `.icd` file, or else its library.
  ProgramText icd;
  ProgramText library;
  std::map<std::string, ProgramText> variables;
  /// How the case ended, if its probe was lost, as ProgramRan::ending has it.
  std::string ending;
  /// Its kernel and data are as small as they can be while the program stays valid.
  bool is_reduced = false;
};
struct Transcript {
  std::string program;
  /// Why there is no program.
  std::string refusal;
  /// The runner is to compile and run the program, and to answer with ProgramRan.
  bool is_trial = false;
  /// What the user must know of the program, such as that it does not show the fault.
  std::string caveat;
};
struct ProgramRan {
  /// Why it was not run.
  std::string obstacle;
  /// Such as `exit 1`, `SIGSEGV` or `hang`.
  std::string ending;
  std::string output;
};

using Request =
    std::variant<DescribeLoader, ListDevices, ListCases, OpenDevice, Recover, PrepareBatch, RunCase,
                 RunFirstKernel, Transcribe, ProgramRan, TakeBallast>;
using Reply = std::variant<LoaderFacts, Listing, Catalogue, Readiness, Prepared, CaseRan,
                           FirstKernelRan, Transcript>;

/// One line, with its newline.
std::string encode(const Request& request);
std::string encode(const Reply& reply);

/// Nothing for a line that is no such message.
std::optional<Request> decode_request(std::string_view line);
std::optional<Reply> decode_reply(std::string_view line);

}  // namespace clvet
