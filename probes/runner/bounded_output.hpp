// Keeps the start and the end of what a driver prints, however much that is.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace clvet {

class BoundedOutput {
 public:
  /// So much is kept of the start, and as much of the end.
  static constexpr std::size_t kept = 2048;

  void append(std::string_view text);
  /// Gives the text and starts afresh.
  std::string take();

 private:
  std::string start_;
  std::string end_;
  std::uint64_t dropped_ = 0;
};

}  // namespace clvet
