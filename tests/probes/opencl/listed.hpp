// Lists a faulty driver with the built clvet.
#pragma once

#include <string>
#include <vector>

#include "tests/harness/report.hpp"

namespace clvet::testing {

struct Listed {
  int status;
  nlohmann::json icd;

  const nlohmann::json& device() const { return icd.at("platforms").at(0).at("devices").at(0); }
  const nlohmann::json& properties() const { return device().at("properties"); }
  const nlohmann::json& formats() const { return device().at("image_formats"); }
  std::string error_of(const std::string& name) const { return properties().at(name).at("error"); }
};

/// `clvet list OPTIONS` on pocl with the script's faults.
inline Listed listed(const std::string& script, std::vector<std::string> options = {"--all"}) {
  const Sandbox sandbox;
  sandbox.add_faulty("faulty", script);
  options.insert(options.begin(), "list");
  const Reported run = report_of(sandbox, options);
  return {run.status, run.icd("faulty")};
}

}  // namespace clvet::testing
