// A property is a row: its name, its type, when it applies, and which listings hold it.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>

#include "probes/opencl/containment.hpp"
#include "probes/opencl/decoding.hpp"
#include "suites/opencl/calls/version.hpp"

namespace clvet::opencl {

/// Ordered: a listing holds the rows of its detail and of those below it.
enum class Detail { identity, basic, all };

/// A property applies from a core version on, and wherever its extension is offered.
struct Condition {
  std::optional<Version> core;
  /// Any one of these, separated by spaces.
  std::string_view extensions;
  /// Only some devices with the extension know the query, so refusing it is no error.
  bool optional = false;
};

inline constexpr Condition always{Version{1, 0}};

constexpr Condition since(int major_number, int minor_number, std::string_view or_with = {}) {
  return {Version{major_number, minor_number}, or_with};
}
constexpr Condition with(std::string_view extensions) { return {std::nullopt, extensions}; }
constexpr Condition perhaps_with(std::string_view extensions) {
  return {std::nullopt, extensions, true};
}

struct PropertyRow {
  Constant query;
  Decoder decode;
  Condition condition = always;
  Detail detail = Detail::all;
};
using PropertyTable = std::span<const PropertyRow>;

// The core tables give the version and the extensions before any row that depends on them.
PropertyTable platform_properties();
PropertyTable core_device_properties();
/// Those of KHR and EXT extensions.
PropertyTable khronos_device_properties();
PropertyTable vendor_device_properties();

inline std::array<PropertyTable, 3> device_tables() {
  return {core_device_properties(), khronos_device_properties(), vendor_device_properties()};
}

enum class Applies { no, perhaps, yes };

/// Judges by the properties of a platform or device. Where its version or its extensions could not
/// be read, a property that depends on them perhaps applies.
Applies applies(const Condition& condition, const Properties& known);

/// Whether a value is worth listing: a driver may refuse a query that only perhaps applies.
bool is_listed(Applies applicable, const PropertyValue& value);

/// Queries each row that applies, up to that detail, unless `properties` has it already.
void add_properties(Properties& properties, PropertyTable table, Detail detail,
                    const InfoCall& call, const Containment& containment);

}  // namespace clvet::opencl
