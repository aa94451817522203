// Reading and writing files without hanging on odd ones, and without leaving half of one.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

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

/// All but the last part of a path; `.` for a bare name.
std::string folder_of(const std::string& path);

std::string path_in(const std::string& folder, const std::string& name);

/// With its links left as they are.
std::string absolute_path(const std::string& path);

bool is_folder(const std::string& path);

/// What a symbolic link holds; empty for any other file.
std::string link_target(const std::string& path);

/// In the order of readdir; empty if the folder cannot be read.
std::vector<std::string> names_in(const std::string& folder);

/// Such as "Permission denied".
std::string errno_text();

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
