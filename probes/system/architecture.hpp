// The architectures whose programs this machine's probes stand for, and whether they are emulated.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clvet {

struct Architecture {
  /// Debian's, such as `i386`.
  std::string name;
  std::string triplet;
  /// Of its programs and libraries, such as "32-bit i386".
  std::string elf_kind;
  /// What runs its programs, if the processor does not.
  std::string emulator;

  bool is_own() const;
  /// `pocl@i386` of `pocl`. This program's own architecture adds nothing.
  std::string id_of(const std::string& id) const;
  /// The installed path of one of its probes.
  std::string probe(std::string_view api = "opencl") const;
};

const Architecture& own_architecture();

/// This program's own, and then each other that has an OpenCL probe below the same prefix.
const std::vector<Architecture>& installed_architectures();

/// One of those; this program's own for any other name.
const Architecture& architecture_named(const std::string& name);

/// What time limits are multiplied by, unless the user gives one.
double emulation_slowdown();

}  // namespace clvet
