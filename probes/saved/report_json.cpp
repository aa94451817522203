#include "probes/saved/report_json.hpp"

namespace clvet {
namespace {

PropertyValue value_of(const Json& json) {
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number()) return json.get<std::uint64_t>();
  if (json.is_string()) return json.get<std::string>();
  if (json.is_object()) return json.get<QueryError>();
  if (!json.empty() && json.front().is_number()) return json.get<std::vector<std::uint64_t>>();
  return json.get<std::vector<std::string>>();
}

}  // namespace

void to_json(Json& json, const Properties& properties) {
  json = Json::object();
  for (const Property& entry : properties.entries) {
    std::visit([&](const auto& value) { json[entry.name] = value; }, entry.value);
  }
}

void from_json(const Json& json, Properties& properties) {
  properties.entries.clear();
  for (const auto& entry : json.items()) {
    properties.entries.push_back({entry.key(), value_of(entry.value())});
  }
}

}  // namespace clvet
