// What CL/cl.h says of its functions and constants.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace clvet::repro {

struct Declared {
  /// Without `const` and spaces, such as `size_t*`. A pointer to a function is `callback`.
  std::string type;
  std::string name;

  /// The type without its last star.
  std::string pointee() const { return type.substr(0, type.size() - 1); }
};

struct Prototype {
  std::string result;
  std::vector<Declared> parameters;
};

/// Null for a function that the header lacks, as it does an extension's.
const Prototype* prototype_of(std::string_view function);

bool is_handle_type(std::string_view type);

/// C for an integer of that type: a constant's name, flags joined by `|`, or else the number.
std::string integer_text(std::string_view type, std::uint64_t value);

/// Such as `CL_INVALID_VALUE`, or else the number.
std::string status_name(std::int32_t status);

}  // namespace clvet::repro
