// Lines over a stream socket.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "probes/system/descriptor.hpp"

namespace clvet {

class LineSocket {
 public:
  LineSocket() = default;
  explicit LineSocket(Descriptor socket) : socket_(std::move(socket)) {}

  int descriptor() const { return socket_.get(); }

  /// False when the other end is gone.
  bool send(std::string_view line) const;
  /// Reads once, and blocks if nothing has come. False at the end, or after an endless line.
  bool fill();
  /// The next whole line that has been read, without its newline.
  std::optional<std::string> take_line();

 private:
  Descriptor socket_;
  std::string pending_;
  std::size_t searched_ = 0;  ///< How much of `pending_` is known to hold no newline.
};

}  // namespace clvet
