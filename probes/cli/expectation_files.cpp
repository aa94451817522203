#include "probes/cli/expectation_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "probes/cli/output.hpp"
#include "probes/system/files.hpp"
#include "probes/system/host.hpp"

namespace clvet {
namespace {

constexpr std::size_t size_limit = std::size_t{16} << 20U;

/// The user named it, so it may be a pipe.
std::string content_of(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string content;
  for (char letter = 0; content.size() <= size_limit && file.get(letter);) content += letter;
  if (content.size() > size_limit) throw UsageError(path + ": larger than the limit of 16 MiB");
  if (!file.eof()) {
    throw UsageError(fmt::format("{}: {}; --expect takes a file or the word {}", path,
                                 std::generic_category().message(errno), known_defects));
  }
  return content;
}

std::vector<std::string> shipped_files() {
  std::vector<std::string> files;
  for (const auto& entry :
       std::filesystem::directory_iterator(installed_path("share/clvet/expectations"))) {
    if (entry.path().extension() == ".txt") files.push_back(entry.path());
  }
  std::sort(files.begin(), files.end());
  return files;
}

}  // namespace

Expectations read_expectations(const std::vector<std::string>& names) {
  Expectations expectations;
  for (const std::string& name : names) {
    for (const std::string& path : name == known_defects ? shipped_files() : std::vector{name}) {
      try {
        for (Cause& cause : parse_expectations(content_of(path)))
          expectations.push_back(std::move(cause));
      } catch (const BadExpectations& error) {
        throw UsageError(fmt::format("{}: {}", path, error.what()));
      }
    }
  }
  return expectations;
}

void write_expectations(Invocation& invocation, const std::string& path) {
  if (invocation.supervisor.interrupted() || invocation.report.results.empty()) {
    invocation.remarks.push_back(path + " was left as it was, since the cases did not all run");
    return;
  }
  try {
    replace_file(path, expectations_text(
                           expectations_from(for_saving(invocation.report, invocation.options))));
  } catch (const std::system_error& error) {
    invocation.remarks.emplace_back(error.what());
    invocation.output_lost = true;
  }
}

}  // namespace clvet
