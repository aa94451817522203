#include "probes/doctor/fixes.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "probes/doctor/apt.hpp"
#include "probes/system/architecture.hpp"
#include "probes/system/files.hpp"
#include "probes/text/wording.hpp"

namespace clvet::fix {
namespace {

/// Absolute, so that it works from any folder and cannot pass for an option.
std::string path_word(const std::string& path) { return shell_word(absolute_path(path)); }

std::string changing(const std::string& path, const std::string& command) {
  return access(path.c_str(), W_OK) == 0 ? command : as_root(command);
}

std::string transfer(const char* program, const std::string& from, const std::string& to) {
  const bool is_taken = !real_path(to).empty() || !link_target(to).empty();
  return changing(folder_of(from),
                  fmt::format("{}{} {} {}", program, is_taken ? " -T --backup=numbered" : "",
                              path_word(from), path_word(to)));
}

}  // namespace

std::string as_root(const std::string& command) {
  return geteuid() == 0 ? command : "sudo " + command;
}

std::string install(const std::string& package) {
  return installing(ask_apt(package), find_hardware()).fix;
}

std::string reinstall(const std::string& package) {
  std::vector<std::string> name_and_version = split(package, ' ');
  // Another version of NVIDIA's libraries would bring another kernel module.
  const bool is_tied =
      package.find("nvidia") != std::string::npos || package.starts_with("libcuda1");
  if (!is_tied) name_and_version.resize(1);
  return as_root("apt install --reinstall " + shell_word(join(name_and_version, "=")));
}

std::string restore_configuration(const std::string& package) {
  return reinstall(package) + " -o Dpkg::Options::=--force-confask,confnew";
}

std::string write(const std::string& file, const std::string& library) {
  const std::string folder = folder_of(file);
  std::string preparation;
  if (!is_folder(folder)) {
    preparation = changing(folder_of(folder), "mkdir -p " + path_word(folder)) + " && ";
  }
  // Writing through a link would overwrite what it leads to, which may be the library itself.
  const bool is_link = !link_target(file).empty();
  if (is_link) preparation = remove(file) + " && ";
  const std::string& changed = is_link || real_path(file).empty() ? folder : file;
  return fmt::format("{}printf '%s\\n' {} | {}", preparation, shell_word(library),
                     changing(changed, "tee " + path_word(file)));
}

std::string write_keeping_copy(const std::string& file, const std::string& library) {
  return transfer("cp", file, file + ".disabled") + " && " + write(file, library);
}

std::string rename(const std::string& from, const std::string& to) {
  return transfer("mv", from, to);
}

std::string remove(const std::string& file) {
  return changing(folder_of(file), "rm " + path_word(file));
}

std::string disable(const Icd& icd) {
  // Its file also registers the driver of this program's architecture.
  if (!architecture_named(icd.architecture).is_own()) {
    const std::string package = split(icd.package + " ", ' ').front();
    return package.empty() ? ""
                           : as_root("apt remove " + shell_word(package + ":" + icd.architecture));
  }
  return icd.file.empty() ? "" : rename(icd.file, icd.file + ".disabled");
}

std::string change(const EnvironmentChanges& changes) {
  std::vector<std::string> commands;
  for (const auto& [name, value] : changes) {
    commands.push_back(value ? fmt::format("export {}={}", shell_word(name), shell_word(*value))
                             : "unset " + shell_word(name));
  }
  return join(commands, "; ");
}

EnvironmentChanges selecting(const Icd& icd, const LoaderRules& rules) {
  if (rules.is_ocl_icd) {
    return {{"OCL_ICD_VENDORS", icd.file.empty() ? icd.library : absolute_path(icd.file)}};
  }
  return {{"OCL_ICD_VENDORS", "/dev/null"}, {"OCL_ICD_FILENAMES", icd.library}};
}

}  // namespace clvet::fix
