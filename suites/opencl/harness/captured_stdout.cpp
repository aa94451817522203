#include "suites/opencl/harness/captured_stdout.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "suites/framework/expect.hpp"

namespace clvet::opencl {
namespace {

constexpr std::string_view capability = "a standard output that can be redirected";

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) { require(number >= 0, capability); }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { close(number_); }

  int get() const { return number_; }

 private:
  int number_;
};

/// Some drivers print through the C library's buffer, so that is flushed at both ends.
class Redirection {
 public:
  explicit Redirection(const Descriptor& target)
      : original_(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)) {
    std::fflush(stdout);
    require(dup2(target.get(), STDOUT_FILENO) >= 0, capability);
  }
  ~Redirection() {
    std::fflush(stdout);
    dup2(original_.get(), STDOUT_FILENO);
  }

 private:
  Descriptor original_;
};

}  // namespace

std::string captured_stdout(const std::function<void()>& action) {
  // Unlike a pipe, a file never blocks its writer. Appending keeps threads off each other's text.
  const Descriptor file(memfd_create("clvet-printf", MFD_CLOEXEC));
  require(fcntl(file.get(), F_SETFL, O_APPEND) == 0, capability);
  {
    const Redirection redirection(file);
    action();
  }
  const off_t size = std::clamp<off_t>(lseek(file.get(), 0, SEEK_END), 0, off_t{4} << 20U);
  std::string text(static_cast<std::size_t>(size), '\0');
  require(pread(file.get(), text.data(), text.size(), 0) == size, capability);
  return text;
}

}  // namespace clvet::opencl
