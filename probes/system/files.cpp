#include "probes/system/files.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <system_error>

#include "probes/system/descriptor.hpp"
#include "probes/system/file_identity.hpp"

namespace clvet {
namespace {

FileContent failed_read() { return {"", errno_text()}; }

mode_t default_mode() {
  const mode_t mask = umask(0);
  umask(mask);
  return 0666U & ~mask;
}

void write_in_place(const std::string& path, std::string_view bytes) {
  const Descriptor file(open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  if (!file.valid()) throw_errno("cannot write " + path);
  write_all(file.get(), bytes, path);
}

}  // namespace

FileContent read_regular_file(const std::string& path, std::size_t limit) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return failed_read();
  if (!S_ISREG(status.st_mode)) return {"", "not a regular file"};
  const Descriptor file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  if (!file.valid()) return failed_read();

  // Files in /proc and /sys misstate their size, so it is only a hint.
  constexpr std::uint64_t least_step = 4096;
  const std::uint64_t step = std::max(static_cast<std::uint64_t>(status.st_size), least_step);
  FileContent content;
  for (std::size_t held = 0; held < limit;) {
    const std::uint64_t wanted = held == 0 ? step : least_step;
    const auto room = static_cast<std::size_t>(std::min<std::uint64_t>(wanted, limit - held));
    content.bytes.resize(held + room);
    const ssize_t count = read(file.get(), &content.bytes[held], room);
    if (count < 0) return failed_read();
    held += static_cast<std::size_t>(count);
    content.bytes.resize(held);
    if (count == 0) break;
  }
  return content;
}

std::string real_path(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::canonical(path, ignored);
}

std::string base_name(std::string_view path) {
  return std::string(path.substr(path.rfind('/') + 1));
}

std::string folder_of(const std::string& path) {
  const std::string folder = std::filesystem::path(path).parent_path();
  return folder.empty() ? "." : folder;
}

std::string path_in(const std::string& folder, const std::string& name) {
  return folder + (folder.ends_with('/') ? "" : "/") + name;
}

std::string absolute_path(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::absolute(path, ignored);
}

bool is_folder(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::is_directory(path, ignored);
}

std::string link_target(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::read_symlink(path, ignored);
}

std::vector<std::string> names_in(const std::string& folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    names.push_back(entry->path().filename());
  }
  return names;
}

std::string errno_text() { return std::generic_category().message(errno); }

std::string environment_value(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

void throw_errno(const std::string& what) {
  throw std::system_error(errno, std::generic_category(), what);
}

void write_all(int descriptor, std::string_view bytes, const std::string& what) {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(count));
    } else if (errno == EAGAIN) {
      pollfd ready{descriptor, POLLOUT, 0};
      poll(&ready, 1, -1);
    } else if (errno != EINTR) {
      throw_errno("cannot write " + what);
    }
  }
}

void check_replaceable(const std::string& path) {
  struct stat status {};
  const bool exists = stat(path.c_str(), &status) == 0;
  if (exists && S_ISDIR(status.st_mode)) {
    errno = EISDIR;
  } else if (access((exists ? path : folder_of(link_end(path)) + "/.").c_str(), W_OK) == 0) {
    return;
  }
  throw_errno("cannot write " + path);
}

void replace_file(const std::string& path, std::string_view bytes) {
  struct stat status {};
  const bool exists = stat(path.c_str(), &status) == 0;
  if (exists && (names_a_stream(path) || !S_ISREG(status.st_mode)))
    return write_in_place(path, bytes);

  const std::string target = link_end(path);
  std::string draft = folder_of(target) + "/.clvet-XXXXXX";
  const Descriptor file(mkostemp(draft.data(), O_CLOEXEC));
  if (!file.valid()) throw_errno("cannot write " + path);
  try {
    write_all(file.get(), bytes, path);
    fchmod(file.get(), exists ? status.st_mode & 0777U : default_mode());
    if (fsync(file.get()) != 0 || rename(draft.c_str(), target.c_str()) != 0) {
      throw_errno("cannot write " + path);
    }
  } catch (...) {
    unlink(draft.c_str());
    throw;
  }
}

}  // namespace clvet
