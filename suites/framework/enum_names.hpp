// Converts between an enumeration and a table of its names, listed in the enumerators' order.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

namespace clvet {

template <typename Enum, std::size_t Count>
struct EnumNames {
  std::array<std::string_view, Count> names;

  constexpr std::string_view of(Enum value) const {
    return names.at(static_cast<std::size_t>(value));
  }
  constexpr std::optional<Enum> find(std::string_view name) const {
    for (std::size_t i = 0; i < Count; ++i) {
      if (names[i] == name) return static_cast<Enum>(i);
    }
    return std::nullopt;
  }
};

}  // namespace clvet
