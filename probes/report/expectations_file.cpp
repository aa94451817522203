// Expectations as text, in both directions.
#include <fmt/core.h>

#include <algorithm>

#include "probes/report/expectations.hpp"
#include "probes/report/saved_text.hpp"
#include "probes/report/wording.hpp"

namespace clvet {
namespace {

constexpr std::string_view format_version = "1";

[[noreturn]] void refuse(std::string_view wanted, std::string_view found) {
  constexpr std::size_t most_shown = 60;
  throw BadExpectations(
      fmt::format("expected {}, not \"{}\"", wanted, printable(found.substr(0, most_shown))));
}

std::string version_text(const VersionNumbers& numbers) {
  std::vector<std::string> parts;
  for (const std::uint64_t number : numbers) parts.push_back(std::to_string(number));
  return join(parts, ".");
}

VersionBound parse_bound(std::string text) {
  std::erase(text, ' ');
  const std::size_t digit = std::min(text.find_first_not_of("<=>"), text.size());
  VersionBound bound{digit == 0 ? "=" : text.substr(0, digit), version_numbers_in(text)};
  const std::string& relation = bound.relation;
  const bool known = relation.size() == 1 || relation == "<=" || relation == ">=";
  if (!known || bound.numbers.empty() ||
      text.find_first_not_of("0123456789.", digit) != std::string::npos) {
    refuse("a version such as 3.1, or bounds such as >= 3.0, < 4", text);
  }
  return bound;
}

std::vector<Outcome> parse_outcomes(const std::string& text) {
  std::vector<Outcome> outcomes;
  if (text == "flaky") return outcomes;
  for (const std::string& word : split(text, '|')) {
    const std::optional<Outcome> outcome = named<Outcome>(word);
    if (!outcome || !is_failure(*outcome)) {
      refuse("fail, crash, timeout or flaky and a pattern, or a line such as \"reason: ...\"",
             word);
    }
    outcomes.push_back(*outcome);
  }
  return outcomes;
}

class Parser {
 public:
  void read(const std::string& line) {
    if (line.empty() || line.starts_with('#')) return;
    const std::size_t end = std::min(line.find_first_of(": "), line.size());
    const std::string word = lower_case(line.substr(0, end));
    const std::string rest = single_spaced(line.substr(end));
    if (rest.starts_with(':')) {
      read_field(word, single_spaced(rest.substr(1)));
    } else {
      read_cases(word, rest);
    }
  }

  Expectations expectations;

 private:
  Cause& cause(std::string_view found) {
    if (expectations.empty()) refuse("\"reason: ...\" first", found);
    return expectations.back();
  }

  void read_cases(const std::string& outcome, const std::string& rest) {
    ExpectedCases expected{rest.substr(0, rest.find(" #")), parse_outcomes(outcome)};
    const auto is_plain = [](char letter) {
      return letter > ' ' && letter <= '~' && letter != '"';
    };
    if (rest.empty() || rest.starts_with('#') ||
        !std::all_of(expected.pattern.begin(), expected.pattern.end(), is_plain)) {
      refuse("one pattern after the outcome", rest);
    }
    cause(outcome).cases.push_back(std::move(expected));
  }

  void read_field(const std::string& key, const std::string& value) {
    if (value.empty()) refuse("a value after " + printable(key) + ":", value);
    if (key == "format") {
      if (value != format_version) refuse("format 1; a newer file needs a newer clvet", value);
    } else if (key == "reason") {
      expectations.push_back({value});
    } else {
      read_condition(cause(key), key, value);
    }
  }

  static void read_condition(Cause& cause, const std::string& key, std::string value) {
    if (!cause.cases.empty()) refuse("a new \"reason: ...\" before further conditions", key);
    if (key == "driver" || key == "device") {
      std::string& name = key == "driver" ? cause.driver : cause.device;
      if (!name.empty()) refuse("at most one such line for each reason", key);
      name = value;
    } else if (key == "version") {
      for (const std::string& bound : split(value, ','))
        cause.versions.push_back(parse_bound(bound));
    } else if (key == "architecture") {
      std::replace(value.begin(), value.end(), ',', ' ');
      for (const std::string& name : split(single_spaced(value), ' '))
        cause.architectures.push_back(name);
    } else {
      refuse("reason, driver, version, device or architecture", key);
    }
  }
};

std::string cause_text(const Cause& cause) {
  std::vector<std::string> bounds;
  for (const VersionBound& bound : cause.versions) {
    bounds.push_back((bound.relation == "=" ? "" : bound.relation + " ") +
                     version_text(bound.numbers));
  }
  std::string text;
  for (const auto& [key, value] : {std::pair("reason", cause.reason),
                                   {"driver", cause.driver},
                                   {"version", join(bounds, ", ")},
                                   {"device", cause.device},
                                   {"architecture", join(cause.architectures, " ")}}) {
    if (!value.empty()) text += fmt::format("{}: {}\n", key, value);
  }
  for (const ExpectedCases& expected : cause.cases) {
    std::vector<std::string> words;
    for (const Outcome outcome : expected.outcomes) words.emplace_back(name_of(outcome));
    text += fmt::format("{} {}\n", words.empty() ? "flaky" : join(words, "|"), expected.pattern);
  }
  return text;
}

}  // namespace

Expectations parse_expectations(std::string_view file) {
  Parser parser;
  std::size_t number = 0;
  try {
    for (const std::string& line : split(saved_text(file), '\n')) {
      ++number;
      parser.read(single_spaced(line));
    }
  } catch (const BadExpectations& error) {
    throw BadExpectations(fmt::format("line {}: {}", number, error.what()));
  }
  return std::move(parser.expectations);
}

std::string expectations_text(const Expectations& expectations) {
  std::string text =
      fmt::format("# Expected failures, for clvet check --expect.\nformat: {}\n", format_version);
  for (const Cause& cause : expectations) text += '\n' + cause_text(cause);
  return text;
}

}  // namespace clvet
