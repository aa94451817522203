// Commands to paste into a shell. Each starts with sudo only if this user needs it.
#pragma once

#include <string>

#include "probes/report/report.hpp"
#include "probes/runner/child.hpp"
#include "probes/system/loader_rules.hpp"

namespace clvet::fix {

std::string as_root(const std::string& command);
/// Asks apt. Empty if it lacks the package, or if that would remove another or replace the kernel's
/// driver: see `installing`, which also says why.
std::string install(const std::string& package);
/// `package` may be followed by its version, as in a report.
std::string reinstall(const std::string& package);

/// The same for a file in /etc, which dpkg otherwise leaves as it finds it.
std::string restore_configuration(const std::string& package);

/// Makes the .icd file name this library and nothing else.
std::string write(const std::string& file, const std::string& library);
/// The same, after a copy is kept under a name that loaders pass over.
std::string write_keeping_copy(const std::string& file, const std::string& library);
/// A file that is there already is kept under another name.
std::string rename(const std::string& from, const std::string& to);
std::string remove(const std::string& file);
/// Keeps programs from loading the ICD, in a way that can be undone. Empty if there is none.
std::string disable(const Icd& icd);

/// `export` and `unset`.
std::string change(const EnvironmentChanges& changes);
/// The variables that make this loader load no other ICD.
EnvironmentChanges selecting(const Icd& icd, const LoaderRules& rules);

}  // namespace clvet::fix
