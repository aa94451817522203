#include "probes/system/cuda_files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>

#include "probes/system/files.hpp"
#include "suites/framework/case_name.hpp"

namespace clvet {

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

std::vector<Dependency> cudnn_parts(const std::string& library, const LibrarySearch& search) {
  const ElfFile main = read_elf(library);
  const bool is_8 = base_name(library).starts_with("libcudnn.so.8");
  const std::vector<std::string> of_8{"ops_infer", "ops_train", "cnn_infer",
                                      "cnn_train", "adv_infer", "adv_train"};
  const std::vector<std::string> of_9{
      "graph", "ops", "cnn", "adv", "heuristic", "engines_precompiled", "engines_runtime_compiled"};
  std::vector<Dependency> parts;
  for (const std::string& part : is_8 ? of_8 : of_9) {
    Dependency& found = parts.emplace_back();
    found.name = fmt::format("libcudnn_{}.so.{}", part, is_8 ? 8 : 9);
    for (const std::string& path : search.candidates(found.name, main)) {
      found.file = read_elf(path);
      if (found.file.foreign_architecture.empty()) break;
    }
  }
  return parts;
}

}  // namespace clvet
