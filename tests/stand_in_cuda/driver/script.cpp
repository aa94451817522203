// The faults that the variable STAND_IN_CUDA asks for.
#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <iomanip>
#include <map>
#include <mutex>
#include <set>
#include <sstream>

#include "tests/stand_in_cuda/stand_in.hpp"

namespace stand_in {
namespace {

/// Loudly: a test must not pass because its script has a typo.
[[noreturn]] void bad_script(const std::string& word) {
  std::fprintf(stderr, "STAND_IN_CUDA: what is %s?\n", word.c_str());
  std::abort();
}

std::vector<Line> read_script() {
  const std::set<std::string> verbs{"fail", "ignore", "poison",  "crash",    "hang",
                                    "bug",  "set",    "replace", "attribute"};
  const char* variable = std::getenv("STAND_IN_CUDA");
  std::istringstream text(variable != nullptr ? variable : "");
  std::vector<Line> lines;
  for (std::string row; std::getline(text, row);) {
    std::istringstream words(row);
    Line line;
    for (std::string word; words >> std::quoted(word);) line.push_back(word);
    if (line.empty()) continue;
    if (line.size() < 2 || !verbs.contains(line[0])) bad_script(row);
    lines.push_back(line);
  }
  return lines;
}

const std::vector<Line>& script() {
  static const auto* const lines = new std::vector<Line>(read_script());
  return *lines;
}

std::optional<int> act(const Line& line, long long call) {
  int status = line[0] == "poison" ? CUDA_ERROR_ILLEGAL_ADDRESS : 1;
  for (std::size_t i = 2; i < line.size(); ++i) {
    const std::string key = line[i].substr(0, line[i].find('='));
    const std::string value = line[i].substr(line[i].find('=') + 1);
    if (key == "status") {
      status = std::stoi(value);
    } else if (key == "nth" || key == "from") {
      if (key == "nth" ? call != std::stoll(value) : call < std::stoll(value)) return std::nullopt;
    } else if (key == "once") {
      if (close(open(value.c_str(), O_CREAT | O_EXCL | O_WRONLY, 0600)) != 0) return std::nullopt;
    } else {
      bad_script(line[i]);
    }
  }
  if (line[0] == "crash") std::raise(SIGSEGV);
  while (line[0] == "hang") pause();
  if (line[0] == "poison") poison(static_cast<CUresult>(status));
  return line[0] == "fail" ? status : 0;
}

}  // namespace

std::vector<Line> lines_of(std::string_view word) {
  std::vector<Line> lines;
  for (const Line& line : script()) {
    if (line[0] == word) lines.push_back(line);
  }
  return lines;
}

bool has_bug(std::string_view name) {
  for (const Line& line : script()) {
    if (line[0] == "bug" && line[1] == name) return true;
  }
  return false;
}

std::string setting(std::string_view key, const std::string& otherwise) {
  std::string value = otherwise;
  for (const Line& line : script()) {
    if (line[0] == "set" && line[1] == key) value = line.at(2);
  }
  return value;
}

long long setting(std::string_view key, long long otherwise) {
  return std::stoll(setting(key, std::to_string(otherwise)));
}

std::optional<int> scripted(std::string_view function) {
  static auto* const calls = new std::map<const Line*, long long>;
  static std::mutex mutex;
  const std::string_view documented = function.substr(0, function.find("_v"));
  for (const Line& line : script()) {
    if (line[1] != documented || line[0] == "replace") continue;
    const std::lock_guard lock(mutex);
    if (const std::optional<int> status = act(line, ++(*calls)[&line])) return status;
  }
  return std::nullopt;
}

}  // namespace stand_in
