// What a driver answered to one query.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace clvet {

struct QueryError {
  std::string error;
  /// What the call returned; absent when it crashed, hung or gave nonsense.
  std::optional<std::int32_t> status;
  bool operator==(const QueryError&) const = default;
};

/// Enumerations are names, and bit fields are lists of names.
using PropertyValue = std::variant<QueryError, bool, std::uint64_t, std::string,
                                   std::vector<std::string>, std::vector<std::uint64_t>>;

struct Property {
  std::string name;
  PropertyValue value;
};

struct Properties {
  std::vector<Property> entries;

  /// Null unless the property is there, and of that type.
  template <typename T>
  const T* find(std::string_view name) const {
    for (const Property& entry : entries) {
      if (entry.name == name) return std::get_if<T>(&entry.value);
    }
    return nullptr;
  }
  /// Empty unless the property is there, and is text.
  std::string text(std::string_view name) const {
    const auto* value = find<std::string>(name);
    return value != nullptr ? *value : "";
  }
  bool empty() const { return entries.empty(); }
};

}  // namespace clvet
