// Reads JSON from strangers straight into types that list their `fields`. No document is built,
// so time and memory follow what is kept, and a refusal says where in the file its cause is.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "probes/report/property.hpp"
#include "probes/saved/json_fields.hpp"
#include "probes/text/wording.hpp"

namespace clvet {

inline constexpr std::size_t json_depth_limit = 32;
inline constexpr std::size_t json_member_limit = 4096;
inline constexpr std::size_t json_value_limit = 16'000'000;

struct BadJson : std::runtime_error {
  enum class Kind { cut_short, syntax, limit, shape };
  BadJson(Kind its_kind, const std::string& cause) : std::runtime_error(cause), kind(its_kind) {}
  Kind kind;
};

/// A number with no fraction is whole, however it is spelt. Only negative ones are `int64_t`.
using JsonScalar =
    std::variant<std::nullptr_t, bool, std::uint64_t, std::int64_t, double, std::string_view>;

struct JsonShape;

/// Where a value goes. One with no shape is skipped.
struct JsonSlot {
  void* place = nullptr;
  const JsonShape* shape = nullptr;
};

/// How a type takes JSON. A function is null if the type is no such thing.
struct JsonShape {
  std::string (*wanted)() = nullptr;
  bool (*take)(void* place, const JsonScalar& value) = nullptr;
  JsonSlot (*item)(void* place) = nullptr;
  /// Sets `field` to a bit that stands for the key, if the key may appear only once.
  JsonSlot (*member)(void* place, std::string_view key, std::uint64_t& field) = nullptr;
  /// The first required key whose bit is not among `seen`, or null.
  const char* (*missing)(void* place, std::uint64_t seen) = nullptr;
};

/// Throws BadJson.
void read_json(std::string_view text, JsonSlot root);

JsonSlot slot_of(std::string& text);
JsonSlot slot_of(bool& truth);
JsonSlot slot_of(double& number);
JsonSlot slot_of(Properties& properties);
template <typename T>
JsonSlot slot_of(std::optional<T>& value);
template <typename T>
JsonSlot slot_of(std::vector<T>& list);
template <typename T>
JsonSlot slot_of(std::map<std::string, T>& map);
template <HasFields T>
JsonSlot slot_of(T& object);

template <std::integral T>
JsonSlot slot_of(T& number) {
  using Limits = std::numeric_limits<T>;
  static constexpr JsonShape shape{.wanted =
                                       [] {
                                         return "a whole number from " +
                                                std::to_string(Limits::min()) + " to " +
                                                std::to_string(Limits::max());
                                       },
                                   .take =
                                       [](void* place, const JsonScalar& value) {
                                         const auto store = [place](const auto* whole) {
                                           if (whole == nullptr || !std::in_range<T>(*whole))
                                             return false;
                                           *static_cast<T*>(place) = static_cast<T>(*whole);
                                           return true;
                                         };
                                         return store(std::get_if<std::uint64_t>(&value)) ||
                                                store(std::get_if<std::int64_t>(&value));
                                       }};
  return {&number, &shape};
}

template <NamedEnum T>
JsonSlot slot_of(T& choice) {
  static constexpr JsonShape shape{
      .wanted =
          [] {
            const auto names = names_of(T());
            return "one of " + join({names.begin(), names.end()}, ", ");
          },
      .take =
          [](void* place, const JsonScalar& value) {
            const auto* name = std::get_if<std::string_view>(&value);
            const std::optional<T> found = named<T>(name != nullptr ? *name : "");
            if (found) *static_cast<T*>(place) = *found;
            return found.has_value();
          }};
  return {&choice, &shape};
}

template <typename T>
JsonSlot slot_of(std::optional<T>& value) {
  return slot_of(value.emplace(T{}));
}

std::string json_list();
std::string json_object();

template <typename T>
JsonSlot slot_of(std::vector<T>& list) {
  static constexpr JsonShape shape{
      .wanted = json_list, .item = [](void* place) {
        return slot_of(static_cast<std::vector<T>*>(place)->emplace_back());
      }};
  return {&list, &shape};
}

template <typename T>
JsonSlot slot_of(std::map<std::string, T>& map) {
  static constexpr JsonShape shape{
      .wanted = json_object, .member = [](void* place, std::string_view key, std::uint64_t&) {
        return slot_of((*static_cast<std::map<std::string, T>*>(place))[std::string(key)]);
      }};
  return {&map, &shape};
}

/// Finds a key's field. It keeps the address, so `fields` must name members and not copies.
struct FieldFinder {
  std::string_view key;
  std::uint64_t bit = 1;
  JsonSlot found;

  template <typename T>
  void operator()(std::string_view name, T& value) {
    if (found.shape != nullptr) return;
    if (name == key) {
      found = slot_of(value);
    } else {
      bit <<= 1U;
    }
  }
  template <typename T>
  void optional(std::string_view name, T& value) {
    (*this)(name, value);
  }
};

struct MissingFieldFinder {
  std::uint64_t seen = 0;
  const char* found = nullptr;

  template <typename T>
  void operator()(const char* name, T& /*value*/) {
    if (found == nullptr && (seen & 1U) == 0) found = name;
    seen >>= 1U;
  }
  template <typename T>
  void optional(const char* /*name*/, T& /*value*/) {
    seen >>= 1U;
  }
};

template <HasFields T>
JsonSlot slot_of(T& object) {
  static constexpr JsonShape shape{.wanted = json_object,
                                   .member =
                                       [](void* place, std::string_view key, std::uint64_t& field) {
                                         FieldFinder finder{key};
                                         fields(finder, *static_cast<T*>(place));
                                         if (finder.found.shape != nullptr) field = finder.bit;
                                         return finder.found;
                                       },
                                   .missing =
                                       [](void* place, std::uint64_t seen) {
                                         MissingFieldFinder finder{seen};
                                         fields(finder, *static_cast<T*>(place));
                                         return finder.found;
                                       }};
  return {&object, &shape};
}

}  // namespace clvet
