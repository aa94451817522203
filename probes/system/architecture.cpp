#include "probes/system/architecture.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <utility>

#include "probes/system/elf_file.hpp"
#include "probes/system/files.hpp"
#include "probes/system/host.hpp"

namespace clvet {
namespace {

/// qemu-user makes /proc/self/exe lead to its guest, and leaves the thread's link as it is. Nothing
/// gives away the emulation of a whole machine, so a variable can say it.
std::string own_emulator() {
  if (std::string named = environment_value("CLVET_EMULATOR"); !named.empty()) return named;
  const std::string running = link_target("/proc/thread-self/exe");
  if (running.empty() || running == link_target("/proc/self/exe")) return "";
  const std::string name = base_name(running);
  return name.substr(0, name.find("-static"));
}

/// Architectures that one processor runs have the same family.
std::string_view family_of(std::string_view name) {
  using Kin = std::pair<std::string_view, std::string_view>;
  constexpr std::array<Kin, 6> kin{{{"i386", "amd64"},
                                    {"x32", "amd64"},
                                    {"armel", "arm64"},
                                    {"armhf", "arm64"},
                                    {"mipsel", "mips64el"},
                                    {"powerpc", "ppc64"}}};
  const auto* found = std::ranges::find(kin, name, &Kin::first);
  return found != kin.end() ? found->second : name;
}

std::vector<Architecture> find_architectures() {
  const Architecture& own = own_architecture();
  std::vector<Architecture> all{own};
  std::vector<std::string> folders = names_in(installed_path("lib"));
  std::sort(folders.begin(), folders.end());
  for (const std::string& triplet : folders) {
    if (triplet.find("-linux-") == std::string::npos) continue;
    Architecture other{architecture_of(triplet), triplet, "", own.emulator};
    if (std::ranges::count(all, other.name, &Architecture::name) != 0 ||
        access(other.probe().c_str(), F_OK) != 0) {
      continue;
    }
    other.elf_kind = read_elf(other.probe()).foreign_architecture;
    if (other.elf_kind.empty()) other.elf_kind = own.elf_kind;
    if (family_of(other.name) != family_of(own.name)) other.emulator = "an emulator";
    all.push_back(std::move(other));
  }
  return all;
}

}  // namespace

bool Architecture::is_own() const { return triplet == CLVET_TRIPLET; }

std::string Architecture::id_of(const std::string& id) const {
  return is_own() ? id : id + "@" + name;
}

std::string Architecture::probe(std::string_view api) const {
  return installed_path("lib/" + triplet + "/clvet/clvet-probe-" + std::string(api));
}

const Architecture& own_architecture() {
  static const Architecture own{architecture_of(CLVET_TRIPLET), CLVET_TRIPLET, own_elf_kind(),
                                own_emulator()};
  return own;
}

const std::vector<Architecture>& installed_architectures() {
  static const std::vector<Architecture> all = find_architectures();
  return all;
}

const Architecture& architecture_named(const std::string& name) {
  const std::vector<Architecture>& all = installed_architectures();
  const auto found = std::ranges::find(all, name, &Architecture::name);
  return found != all.end() ? *found : all.front();
}

double emulation_slowdown() {
  // A first kernel takes pocl about this much longer under qemu-user.
  constexpr double slowdown = 20;
  const auto is_emulated = [](const Architecture& each) { return !each.emulator.empty(); };
  return std::ranges::any_of(installed_architectures(), is_emulated) ? slowdown : 1;
}

}  // namespace clvet
