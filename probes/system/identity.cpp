#include "probes/system/identity.hpp"

#include <pwd.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "probes/report/wording.hpp"
#include "probes/system/files.hpp"

namespace clvet {
namespace {

std::string first_line_of(const std::string& path) {
  return split(read_regular_file(path, 256).bytes, '\n').front();
}

void add_home(Identity& identity, const std::string& home) {
  // The homes of system accounts and containers, which are nobody's own.
  constexpr std::array<std::string_view, 13> shared{
      "/bin", "/dev",     "/etc",      "/home", "/nonexistent", "/opt",    "/tmp",
      "/usr", "/usr/bin", "/usr/sbin", "/var",  "/var/lib",     "/var/tmp"};
  for (std::string path : {home, real_path(home)}) {
    path.erase(path.find_last_not_of('/') + 1);
    if (path.starts_with('/') && std::ranges::count(shared, path) == 0) {
      identity.homes.push_back(path);
    }
  }
}

void add_account(Identity& identity, const passwd* account) {
  if (account == nullptr) return;
  identity.users.emplace_back(account->pw_name);
  if (account->pw_gecos == nullptr) return;
  const std::string full_name = split(account->pw_gecos, ',').front();
  if (full_name.find(' ') != std::string::npos) identity.users.push_back(full_name);
}

}  // namespace

Identity own_identity() {
  utsname system{};
  uname(&system);
  Identity identity{.hosts = {system.nodename, environment_value("HOSTNAME")}};
  for (const char* variable : {"USER", "LOGNAME", "SUDO_USER"}) {
    identity.users.push_back(environment_value(variable));
  }
  const passwd* account = getpwuid(getuid());
  add_account(identity, account);
  add_home(identity, environment_value("HOME"));
  if (account != nullptr) add_home(identity, account->pw_dir);
  const std::string caller = environment_value("SUDO_USER");
  if (!caller.empty()) add_account(identity, getpwnam(caller.c_str()));

  constexpr std::size_t machine_id_length = 32;
  const std::string machine = first_line_of("/etc/machine-id");
  if (machine.size() == machine_id_length) identity.serials.push_back(machine);
  return identity;
}

}  // namespace clvet
