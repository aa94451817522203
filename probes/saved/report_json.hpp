// The JSON form of the report's parts, which journals and probe messages share.
#pragma once

#include "probes/report/fields.hpp"
#include "probes/saved/json_fields.hpp"

namespace clvet {

void to_json(Json& json, const Properties& properties);
void from_json(const Json& json, Properties& properties);

}  // namespace clvet
