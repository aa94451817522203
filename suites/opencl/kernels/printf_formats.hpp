// printf calls, and the text that the specification asks of each.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clvet::opencl {

struct PrintfCall {
  /// As in the source, the format's quotes included.
  std::string arguments;
  /// More than one where the implementation may choose.
  std::vector<std::string> accepted;
};

struct PrintfFormat {
  /// The case's name after `kernels/printf/`.
  std::string name;
  std::vector<PrintfCall> calls;
  /// The scalar type that the device must have.
  std::string_view type = "int";
};

std::vector<PrintfFormat> printf_formats();

}  // namespace clvet::opencl
