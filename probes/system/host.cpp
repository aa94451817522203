#include "probes/system/host.hpp"

#include <sys/auxv.h>
#include <sys/utsname.h>

#include <array>
#include <filesystem>
#include <utility>

#include "probes/system/architecture.hpp"
#include "probes/system/files.hpp"
#include "probes/text/wording.hpp"

namespace clvet {
namespace {

std::string operating_system() {
  constexpr std::string_view key = "PRETTY_NAME=";
  for (const char* path : {"/etc/os-release", "/usr/lib/os-release"}) {
    for (std::string& line : split(read_regular_file(path, 65536).bytes, '\n')) {
      if (!line.starts_with(key)) continue;
      std::erase(line, '"');
      return line.substr(key.size());
    }
  }
  return "Linux";
}

}  // namespace

std::string architecture_of(std::string_view triplet) {
  // Every other architecture is named after its triplet's processor.
  constexpr std::array<std::pair<std::string_view, std::string_view>, 9> renamed{{
      {"x86_64-linux-gnux32", "x32"},
      {"x86_64-", "amd64"},
      {"aarch64-", "arm64"},
      {"arm-linux-gnueabihf", "armhf"},
      {"arm-", "armel"},
      {"i686-", "i386"},
      {"loongarch64-", "loong64"},
      {"powerpc64le-", "ppc64el"},
      {"powerpc64-", "ppc64"},
  }};
  for (const auto& [start, name] : renamed) {
    if (triplet.starts_with(start)) return std::string(name);
  }
  return std::string(triplet.substr(0, triplet.find('-')));
}

Host describe_host() {
  utsname system{};
  uname(&system);
  const Architecture& own = own_architecture();
  return {own.name, operating_system(), system.release, std::nullopt, own.emulator};
}

std::string installed_path(const std::string& relative) {
  std::string self = real_path("/proc/self/exe");
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a chroot may have no /proc.
  if (self.empty()) self = real_path(reinterpret_cast<const char*>(getauxval(AT_EXECFN)));
  return std::filesystem::path(self).parent_path().parent_path() / relative;
}

}  // namespace clvet
