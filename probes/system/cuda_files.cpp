#include "probes/system/cuda_files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <set>

#include "probes/system/files.hpp"
#include "suites/framework/case_name.hpp"

namespace clvet {
namespace {

/// The first of these names that has a file, as `user` would find it. A damaged file is a fault
/// even if a later name leads to another.
Dependency first_found(const std::string& stem, const std::vector<std::string>& endings,
                       const ElfFile& user, const LibrarySearch& search) {
  for (const std::string& ending : endings) {
    Dependency found = search.find(stem + ending, user);
    if (!found.file.path.empty()) return found;
  }
  return {stem + endings.at(0)};
}

/// cuDNN 9 asks for a part by its whole version, such as `.9.1.0`, and then by ever less of it.
std::vector<std::string> endings_tried_by(const std::string& library) {
  const std::string name = base_name(real_path(library));
  const std::size_t start = name.find(".so.9");
  std::vector<std::string> endings{start == std::string::npos ? ".9" : name.substr(start + 3)};
  while (!endings.back().empty()) {
    endings.push_back(endings.back().substr(0, endings.back().rfind('.')));
  }
  return endings;
}

}  // namespace

Icd cuda_driver() {
  return {.id = cuda_api,
          .api = cuda_api,
          .architecture = own_architecture().name,
          .library = cuda_library};
}

bool has_cuda_probe() { return access(own_architecture().probe(cuda_api).c_str(), X_OK) == 0; }

bool is_cuda_case(std::string_view name) {
  const std::string_view suite = suite_of(name);
  return suite == "cuda" || suite == "cublas" || suite == "cudnn";
}

int cuda_version_in(const std::string& text) {
  int major = 0;
  int minor = 0;
  return std::sscanf(text.c_str(), "%3d.%2d", &major, &minor) == 2 ? 1000 * major + 10 * minor : 0;
}

std::string cuda_version_text(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

std::string nvidia_release_of(const std::string& library) {
  const std::string name = base_name(real_path(library));
  const std::size_t start = name.find(".so.");
  const std::string release = start == std::string::npos ? "" : name.substr(start + 4);
  // WSL's and Tegra's libcuda.so.1.1 names no release.
  return release.find('.') >= 3 && release.find('.') != std::string::npos ? release : "";
}

std::vector<Dependency> cudnn_parts(const std::string& library, const LibrarySearch& search,
                                    const Environment& environment) {
  const ElfFile main = read_elf(library);
  std::vector<std::string> names{"ops_infer", "ops_train", "cnn_infer",
                                 "cnn_train", "adv_infer", "adv_train"};
  std::vector<std::string> endings{".8"};
  if (!base_name(library).starts_with("libcudnn.so.8")) {
    // cuDNN Developer Guide, "cuDNN Library Configuration".
    names = {"graph", "engines_runtime_compiled"};
    if (environment.value("CUDNN_LIB_CONFIG") != "GRAPH_JIT_ONLY") {
      names.insert(names.end(), {"ops", "cnn", "adv", "heuristic", "engines_precompiled"});
    }
    endings = endings_tried_by(library);
  }
  std::vector<Dependency> parts;
  for (const std::string& name : names) {
    const std::string stem = fmt::format("libcudnn_{}.so", name);
    parts.push_back(first_found(stem, endings, main, search));
    parts.back().name = stem + (endings.size() == 1 ? ".8" : ".9");
  }
  return parts;
}

std::vector<Dependency> lacking_dependencies(const std::vector<Dependency>& cudnn_parts,
                                             const LibrarySearch& search) {
  std::vector<Dependency> lacking;
  std::set<std::string> seen;
  for (const Dependency& part : cudnn_parts) {
    for (const std::string& name : part.file.needed) {
      if (name.starts_with("libcudnn") || !seen.insert(name).second) continue;
      Dependency needed = first_found(name, {""}, part.file, search);
      needed.needed_by = {part.name};
      if (!needed.file.usable()) lacking.push_back(std::move(needed));
    }
  }
  return lacking;
}

std::vector<Dependency> cudnn_companions(const std::vector<Dependency>& cudnn_parts, int cuda_major,
                                         const LibrarySearch& search) {
  const ElfFile& user = cudnn_parts.at(0).file;
  const std::string major = fmt::format(".{}", cuda_major);
  // Before CUDA 12, NVRTC's name also had a minor version.
  const std::vector<std::string> of_nvrtc =
      cuda_major >= 12 ? std::vector{major} : std::vector{major + ".2", major + ".1", major + ".0"};
  return {first_found("libcublasLt.so", {major}, user, search),
          first_found("libnvrtc.so", of_nvrtc, user, search)};
}

}  // namespace clvet
