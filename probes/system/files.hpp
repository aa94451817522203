// Reading and writing files without hanging on odd ones, and without leaving half of one.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace clvet {

struct FileContent {
  std::string bytes;
  /// Why there are no bytes, such as "Permission denied"; empty when the file was read.
  std::string error;
};

/// The first `limit` bytes of a regular file. A FIFO or a device is refused unopened.
FileContent read_regular_file(const std::string& path, std::size_t limit);

/// The path with every link resolved, or empty if there is no such file.
std::string real_path(const std::string& path);

/// The last part of a path.
std::string base_name(std::string_view path);

/// Empty when the variable is unset or empty.
std::string environment_value(const char* name);

/// Throws std::system_error for `errno`, saying what could not be done.
[[noreturn]] void throw_errno(const std::string& what);

/// Throws std::system_error, naming `what` was being written.
void write_all(int descriptor, std::string_view bytes, const std::string& what);

/// Throws std::system_error if replace_file plainly could not write there.
void check_replaceable(const std::string& path);

/// Replaces a file as a whole or not at all. Devices and pipes are simply written to.
void replace_file(const std::string& path, std::string_view bytes);

}  // namespace clvet
