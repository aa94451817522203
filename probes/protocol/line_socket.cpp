#include "probes/protocol/line_socket.hpp"

#include <sys/socket.h>

#include <array>
#include <cerrno>

namespace clvet {

bool LineSocket::send(std::string_view line) const {
  while (!line.empty()) {
    const ssize_t count = ::send(socket_.get(), line.data(), line.size(), MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) line.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

bool LineSocket::fill() {
  constexpr std::size_t longest_line = std::size_t{128} << 20U;
  std::array<char, 65536> buffer;
  const ssize_t count = recv(socket_.get(), buffer.data(), buffer.size(), 0);
  if (count <= 0) return count < 0 && errno == EINTR;
  pending_.append(buffer.data(), static_cast<std::size_t>(count));
  return pending_.size() <= longest_line;
}

std::optional<std::string> LineSocket::take_line() {
  const std::size_t end = pending_.find('\n', searched_);
  if (end == std::string::npos) {
    searched_ = pending_.size();
    return std::nullopt;
  }
  std::string line = pending_.substr(0, end);
  pending_.erase(0, end + 1);
  searched_ = 0;
  return line;
}

}  // namespace clvet
