// JSON in both directions from one list of a type's fields:
//
//   template <typename Visit> void fields(Visit& visit, Loader& it) { visit("name", it.name); }
//
// `visit.optional` leaves out a field that is empty, zero or false, and lets it be absent.
// Readers ignore fields that they don't know.
#pragma once

#include <nlohmann/json.hpp>

#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>

#include "suites/framework/enum_names.hpp"

namespace clvet {

using Json = nlohmann::ordered_json;

class FieldWriter {
 public:
  explicit FieldWriter(Json& object) : object_(object) {}

  template <typename T>
  void operator()(const char* key, const T& value) {
    object_[key] = value;
  }
  template <typename T>
  void optional(const char* key, const T& value) {
    if constexpr (requires { value.empty(); }) {
      if (!value.empty()) object_[key] = value;
    } else if constexpr (requires { value.has_value(); }) {
      if (value.has_value()) object_[key] = *value;
    } else if (value != T()) {
      object_[key] = value;
    }
  }

 private:
  Json& object_;
};

class FieldReader {
 public:
  explicit FieldReader(const Json& object) : object_(object) {}

  template <typename T>
  void operator()(const char* key, T& value) {
    object_.at(key).get_to(value);
  }
  template <typename T>
  void optional(const char* key, T& value) {
    if (object_.contains(key)) (*this)(key, value);
  }
  template <typename T>
  void optional(const char* key, std::optional<T>& value) {
    if (object_.contains(key)) value = object_.at(key).get<T>();
  }

 private:
  const Json& object_;
};

template <typename T>
concept HasFields = requires(FieldReader& reader, T& value) {
  fields(reader, value);
};

template <HasFields T>
void to_json(Json& json, const T& value) {
  json = Json::object();
  FieldWriter writer(json);
  // One list serves both directions, and the writer only reads.
  fields(writer, const_cast<T&>(value));
}

template <HasFields T>
void from_json(const Json& json, T& value) {
  FieldReader reader(json);
  fields(reader, value);
}

/// Pure ASCII, with invalid UTF-8 replaced, so that it is valid and inert whatever drivers said.
inline std::string json_text(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', true, Json::error_handler_t::replace);
}

}  // namespace clvet

template <clvet::NamedEnum Enum>
struct nlohmann::adl_serializer<Enum, void> {
  static void to_json(clvet::Json& json, Enum value) { json = clvet::name_of(value); }
  static void from_json(const clvet::Json& json, Enum& value) {
    const auto& name = json.get_ref<const std::string&>();
    const std::optional<Enum> found = clvet::named<Enum>(name);
    if (!found) throw std::invalid_argument("unknown value \"" + name + "\"");
    value = *found;
  }
};
