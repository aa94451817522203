// Reads the JSON report of a run.
#pragma once

#include <nlohmann/json.hpp>

#include <stdexcept>
#include <string>
#include <vector>

#include "tests/harness/sandbox.hpp"

namespace clvet::testing {

struct Reported {
  int status = -1;
  nlohmann::json json;
  std::string err;

  const nlohmann::json& icd(const std::string& id) const { return find("icds", "id", id); }
  const nlohmann::json& result(const std::string& name) const {
    return find("results", "case", name);
  }

 private:
  const nlohmann::json& find(const char* list, const char* key, const std::string& value) const;
};

/// Runs `clvet ARGUMENTS --format json`.
Reported report_of(const Sandbox& sandbox, std::vector<std::string> arguments);

/// What docs/report.schema.json has against the JSON text; empty when it is valid.
std::string schema_errors(const std::string& report);

}  // namespace clvet::testing
