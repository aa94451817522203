#include "tests/harness/report.hpp"

namespace clvet::testing {

const nlohmann::json& Reported::find(const char* list, const char* key,
                                     const std::string& value) const {
  for (const nlohmann::json& entry : json.at(list)) {
    if (entry.at(key) == value) return entry;
  }
  throw std::runtime_error("the report has no " + value + ": " + json.dump().substr(0, 2000));
}

Reported report_of(const Sandbox& sandbox, std::vector<std::string> arguments) {
  arguments.insert(arguments.end(), {"--format", "json"});
  const Finished run = sandbox.run(arguments);
  if (run.out.empty()) throw std::runtime_error("no report: " + run.err);
  return {run.status, nlohmann::json::parse(run.out), run.err};
}

std::string schema_errors(const std::string& report) {
  const Sandbox sandbox;
  write_file(sandbox.path("report.json"), report);
  const Finished run = sandbox.finish(
      sandbox.start({"/usr/bin/python3", source_path("tests/harness/validate-report"),
                     source_path("docs/report.schema.json"), sandbox.path("report.json")}));
  return run.status == 0 ? "" : "invalid: " + run.out + run.err;
}

}  // namespace clvet::testing
