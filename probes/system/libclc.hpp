// libclc, the SPIR-V library of built-ins that Mesa links into each kernel.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clvet {

/// The functions that a SPIR-V module calls for and does not define, as they are linked.
std::vector<std::string> imported_functions(std::string_view module);

/// A function that neither libclc nor the driver has, so that no built-in which calls it links.
struct LibclcGap {
  std::string file;
  std::string function;
  std::string package;
};

/// Of the libclc whose path the driver's library holds; nothing for any other driver.
std::optional<LibclcGap> find_libclc_gap(const std::string& driver_library);

}  // namespace clvet
