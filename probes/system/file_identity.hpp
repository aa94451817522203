// Which file a name leads to, however it is spelt, and whether or not it exists yet.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>

namespace clvet {

struct FileIdentity {
  dev_t device = 0;
  ino_t inode = 0;
  /// Of a file that is yet to be made. The numbers are then its folder's.
  std::string name;
  bool operator==(const FileIdentity&) const = default;
};

/// Nothing for a pipe, a terminal or a device, where one write cannot undo another.
std::optional<FileIdentity> identity_of(const std::string& path);
std::optional<FileIdentity> identity_of(int descriptor);

/// Where a write lands: the path, or the end of its chain of links, which need not exist.
std::string link_end(std::string path);

/// Such as /dev/stdout, which is added to and never replaced: a shell holds its file open.
bool names_a_stream(const std::string& path);

}  // namespace clvet
