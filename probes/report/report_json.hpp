// The JSON form of the report's parts, which journals and probe messages share.
#pragma once

#include "probes/report/json_fields.hpp"
#include "probes/report/measurement_json.hpp"
#include "probes/report/report.hpp"

namespace clvet {

void to_json(Json& json, const Properties& properties);
void from_json(const Json& json, Properties& properties);

template <typename Visit>
void fields(Visit& visit, QueryError& it) {
  visit("error", it.error);
  visit.optional("status", it.status);
}

template <typename Visit>
void fields(Visit& visit, Shards& it) {
  visit("count", it.count);
  visit("held", it.held);
  visit("plan", it.plan);
}

template <typename Visit>
void fields(Visit& visit, Tool& it) {
  visit("version", it.version);
  visit("command", it.command);
  visit("level", it.level);
  visit("seed", it.seed);
  visit.optional("strict", it.strict);
  visit.optional("patterns", it.patterns);
  visit.optional("shards", it.shards);
  visit.optional("build", it.build);
}

template <typename Visit>
void fields(Visit& visit, Loader& it) {
  visit("name", it.name);
  visit("version", it.version);
  visit("path", it.path);
  visit.optional("layers", it.layers);
}

template <typename Visit>
void fields(Visit& visit, Host& it) {
  visit("architecture", it.architecture);
  visit("os", it.os);
  visit("kernel", it.kernel);
  visit.optional("loader", it.loader);
  visit.optional("packages", it.packages);
  visit.optional("emulator", it.emulator);
  visit.optional("no_cuda", it.no_cuda);
}

template <typename Visit>
void fields(Visit& visit, ListedDevice& it) {
  visit("id", it.id);
  visit("name", it.name);
  visit("types", it.types);
  visit("properties", it.properties);
  visit.optional("image_formats", it.image_formats);
  visit.optional("same_hardware", it.same_hardware);
}

template <typename Visit>
void fields(Visit& visit, Platform& it) {
  visit("name", it.name);
  visit("properties", it.properties);
  visit("devices", it.devices);
}

template <typename Visit>
void fields(Visit& visit, Icd& it) {
  visit("id", it.id);
  visit("api", it.api);
  visit("architecture", it.architecture);
  visit("status", it.status);
  visit("file", it.file);
  visit("library", it.library);
  visit.optional("library_path", it.library_path);
  visit("package", it.package);
  visit.optional("build", it.build);
  visit.optional("variables", it.variables);
  visit.optional("enabled_by_clvet", it.enabled_by_clvet);
  visit.optional("message", it.message);
  visit.optional("obstacle", it.obstacle);
  visit.optional("call", it.call);
  visit.optional("site", it.site);
  visit.optional("output", it.output);
  visit.optional("option", it.option);
  visit.optional("direct", it.direct);
  visit.optional("lost", it.lost);
  visit("platforms", it.platforms);
}

template <typename Visit>
void fields(Visit& visit, Finding& it) {
  visit("code", it.code);
  visit("severity", it.severity);
  visit("subject", it.subject);
  visit("message", it.message);
  visit.optional("evidence", it.evidence);
  visit("fix", it.fix);
  visit("fix_verified", it.fix_verified);
  visit.optional("fix_result", it.fix_result);
}

template <typename Visit>
void fields(Visit& visit, Result& it) {
  visit("device", it.device);
  visit("case", it.name);
  visit("outcome", it.outcome);
  visit("verdict", it.verdict);
  visit("message", it.message);
  visit("seconds", it.seconds);
  visit.optional("reason", it.reason);
  visit.optional("spec", it.spec);
  visit.optional("call", it.call);
  visit.optional("output", it.output);
  visit.optional("presumed", it.presumed);
  visit.optional("obstacle", it.obstacle);
  visit.optional("needs_absence", it.needs_absence);
  visit.optional("calls", it.calls);
}

template <typename Visit>
void report_fields(Visit& visit, std::uint64_t& schema, Report& it) {
  visit("schema", schema);
  visit("complete", it.complete);
  visit("tool", it.tool);
  visit("host", it.host);
  visit("icds", it.icds);
  visit("findings", it.findings);
  visit("results", it.results);
  visit("measurements", it.measurements);
}

template <typename Visit>
void fields(Visit& visit, Report& it) {
  std::uint64_t schema = report_schema;
  report_fields(visit, schema, it);
}

/// A report as it is read, with the schema that it claims.
struct SavedReport {
  std::uint64_t schema = 0;
  Report report;
};

template <typename Visit>
void fields(Visit& visit, SavedReport& it) {
  report_fields(visit, it.schema, it.report);
}

}  // namespace clvet
