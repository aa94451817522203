#include "probes/system/identity.hpp"

#include <pwd.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "probes/system/files.hpp"
#include "probes/text/wording.hpp"

namespace clvet {
namespace {

std::string first_line_of(const std::string& path) {
  return split(read_regular_file(path, 256).bytes, '\n').front();
}

void add_home(Identity& identity, const std::string& home, const std::string& expansion) {
  // The homes of system accounts and containers, which are nobody's own.
  constexpr std::array<std::string_view, 13> shared{
      "/bin", "/dev",     "/etc",      "/home", "/nonexistent", "/opt",    "/tmp",
      "/usr", "/usr/bin", "/usr/sbin", "/var",  "/var/lib",     "/var/tmp"};
  for (std::string path : {home, real_path(home)}) {
    path.erase(path.find_last_not_of('/') + 1);
    if (path.starts_with('/') && std::ranges::count(shared, path) == 0) {
      identity.homes.push_back({path, expansion});
    }
  }
}

/// `name` is what gives the account's name in a shell.
void add_account(Identity& identity, const passwd* account, const std::string& name) {
  if (account == nullptr) return;
  identity.users.push_back({account->pw_name, name});
  if (account->pw_dir != std::string_view("/root"))
    add_home(identity, account->pw_dir, "$(getent passwd " + name + " | cut -d: -f6)");
  if (account->pw_gecos == nullptr) return;
  const std::string full_name = split(account->pw_gecos, ',').front();
  if (full_name.find(' ') != std::string::npos) identity.users.push_back({full_name});
}

void add_host(Identity& identity, const std::string& host, const std::string& command) {
  const auto output_of = [&command](const char* filter) {
    return command.empty() ? "" : "$(" + command + filter + ")";
  };
  identity.hosts.push_back({host, output_of("")});
  identity.hosts.push_back({host.substr(0, host.find('.')), output_of(" | cut -d. -f1")});
}

}  // namespace

// Where several give one text, the first one's expansion is used.
Identity own_identity() {
  Identity identity;
  utsname system{};
  uname(&system);
  add_host(identity, system.nodename, "uname -n");
  add_host(identity, environment_value("HOSTNAME"), "");
  add_home(identity, environment_value("HOME"), "$HOME");
  // The user may paste a fix into a shell of their own, or into root's.
  const std::string caller = environment_value("SUDO_USER");
  const std::string callers_name = "${SUDO_USER:-$USER}";
  identity.users = {{caller, callers_name},
                    {environment_value("USER"), "$USER"},
                    {environment_value("LOGNAME"), "$LOGNAME"}};
  add_account(identity, getpwuid(getuid()), "$(id -un)");
  if (!caller.empty()) add_account(identity, getpwnam(caller.c_str()), callers_name);

  constexpr std::size_t machine_id_length = 32;
  const std::string machine = first_line_of("/etc/machine-id");
  if (machine.size() == machine_id_length) identity.serials.push_back(machine);
  return identity;
}

}  // namespace clvet
