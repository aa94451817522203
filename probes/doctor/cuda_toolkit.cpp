#include "probes/doctor/cuda_toolkit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "probes/doctor/fixes.hpp"
#include "probes/system/cuda_files.hpp"
#include "probes/text/wording.hpp"

namespace clvet {
namespace {

struct Part {
  /// What its properties start with.
  const char* key;
  const char* name;
};
constexpr std::array<Part, 4> parts{{{"CUDA_RUNTIME", "the CUDA runtime"},
                                     {"NVRTC", "NVRTC"},
                                     {"CUBLAS", "cuBLAS"},
                                     {"CUDNN", "cuDNN"}}};

/// The lowest compute capability of each major version's libraries, from NVIDIA's release notes.
std::uint64_t oldest_gpu_of(int version) {
  return version >= 13000 ? 75 : version >= 12000 ? 50 : 35;
}

/// Likewise from cuDNN's support matrices, for a version such as 9110.
std::uint64_t oldest_gpu_of_cudnn(int version) {
  return version >= 9110 ? 75 : version >= 8090 ? 50 : 0;
}

/// Why each of the libraries that cannot be used cannot.
std::vector<std::string> faults_of(const std::vector<Dependency>& libraries) {
  std::vector<std::string> faults;
  for (const Dependency& library : libraries) {
    const ElfFile& file = library.file;
    if (file.usable()) continue;
    faults.push_back(file.path.empty()     ? library.name + " is not on the search path"
                     : file.defect.empty() ? file.path + " is " + file.foreign_architecture
                                           : file.path + ' ' + file.defect);
  }
  return faults;
}

/// Whether just the parts of the configuration GRAPH_JIT_ONLY are there, as a package has them.
bool is_jit_only(const std::vector<Dependency>& cudnn_parts) {
  return std::ranges::all_of(cudnn_parts, [](const Dependency& part) {
    const bool needed =
        part.name == "libcudnn_graph.so.9" || part.name == "libcudnn_engines_runtime_compiled.so.9";
    return needed ? part.file.usable() : part.file.path.empty() && part.name.ends_with(".9");
  });
}

std::string capability_text(std::uint64_t capability) {
  return fmt::format("{}.{}", capability / 10, capability % 10);
}

class ToolkitCheck {
 public:
  explicit ToolkitCheck(const Platform& platform)
      : platform_(platform),
        properties_(platform.properties),
        driver_(cuda_version_in(properties_.text("CUDA_DRIVER_VERSION"))) {}

  std::vector<Finding> judge(const CudaFacts& facts) {
    const bool cudnn_is_whole =
        judge_cudnn_parts(facts.cudnn_parts) && judge_cudnn_links(facts.cudnn_lacks);
    for (const Part& part : parts) {
      if (cudnn_is_whole || part.key != std::string_view("CUDNN")) judge_loading(part);
    }
    judge_driver_age();
    if (cudnn_is_whole) judge_cudnn_companions(facts.cudnn_companions);
    for (const ListedDevice& device : platform_.devices) {
      if (judge_gpu(device)) judge_gpu_for_cudnn(device);
    }
    return found_;
  }

 private:
  std::string text_of(const Part& part, std::string_view ending) const {
    return properties_.text(fmt::format("{}_{}", part.key, ending));
  }

  /// The CUDA that a library is of, as in 12040; 0 if it is absent.
  int cuda_of(const Part& part) const {
    const bool is_cudnn = part.key == std::string_view("CUDNN");
    return cuda_version_in(text_of(part, is_cudnn ? "CUDA_VERSION" : "VERSION"));
  }

  void judge_loading(const Part& part) {
    const auto* error = properties_.find<QueryError>(fmt::format("{}_VERSION", part.key));
    if (error == nullptr) return;
    const std::string file = text_of(part, "SONAME");
    constexpr int insufficient_driver = 35;  // Of cudaError_t, which only the runtime returns.
    const bool too_new = part.key == parts[0].key && error->status == insufficient_driver;
    found_.push_back({code_name(too_new ? Code::cuda_driver_too_old : Code::cuda_library_broken),
                      Severity::error, file.empty() ? part.name : file,
                      fmt::format("{} is installed, but does not work", part.name), error->error});
  }

  bool judge_cudnn_parts(const std::vector<Dependency>& cudnn_parts) {
    const std::vector<std::string> faults = faults_of(cudnn_parts);
    if (faults.empty()) return true;
    const std::string path = properties_.text("CUDNN_PATH");
    found_.push_back(
        {code_name(Code::cudnn_part_missing), Severity::error, path,
         fmt::format("cuDNN ({}) lacks {} of its {} parts, and fails at the first call that needs "
                     "one; install them all in one folder",
                     path, faults.size(), cudnn_parts.size()),
         join(faults, "\n")});
    if (is_jit_only(cudnn_parts)) {
      found_.back().evidence += "\nthose that are there serve the graph API, if cuDNN is told so";
      found_.back().fix = fix::change({{"CUDNN_LIB_CONFIG", "GRAPH_JIT_ONLY"}});
    }
    return false;
  }

  bool judge_cudnn_links(const std::vector<Dependency>& lacking) {
    if (lacking.empty()) return true;
    const Dependency& first = lacking.front();
    found_.push_back({code_name(Code::cuda_library_broken), Severity::error,
                      properties_.text("CUDNN_PATH"),
                      fmt::format("cuDNN is installed, but its part {} needs {}",
                                  first.needed_by.at(0), first.name),
                      join(faults_of(lacking), "\n")});
    return false;
  }

  /// Within a major version a newer toolkit's machine code runs, but its PTX does not.
  void judge_driver_age() {
    if (driver_ == 0) return;
    std::vector<std::string> too_new;
    std::vector<std::string> names;
    int wanted = 0;
    for (const Part& part : parts) {
      if (cuda_of(part) / 1000 <= driver_ / 1000) continue;
      too_new.push_back(
          fmt::format("{} is of CUDA {}", text_of(part, "PATH"), cuda_version_text(cuda_of(part))));
      names.emplace_back(part.name);
      wanted = std::max(wanted, cuda_of(part));
    }
    const std::string served = cuda_version_text(driver_);
    // No command: a package would replace a kernel driver that works, perhaps with an older one.
    const std::string upgrade = "# upgrade NVIDIA's driver from where it came, and restart";
    const int nvrtc = cuda_version_in(properties_.text("NVRTC_VERSION"));
    if (wanted != 0) {
      found_.push_back({code_name(Code::cuda_driver_too_old), Severity::error, "cuda",
                        fmt::format("the driver serves CUDA up to {}, which is too old for {} of "
                                    "CUDA {}; upgrade the driver, or use those of CUDA {}",
                                    served, join(names, ", "), wanted / 1000, driver_ / 1000),
                        join(too_new, "\n"), upgrade});
    } else if (nvrtc > driver_) {
      found_.push_back({code_name(Code::cuda_ptx_too_new), Severity::warning, "cuda",
                        fmt::format("the driver serves CUDA up to {}, so it refuses the PTX of "
                                    "NVRTC {}; programs that ship machine code still run",
                                    served, cuda_version_text(nvrtc)),
                        properties_.text("NVRTC_PATH"), upgrade});
    }
  }

  /// cuDNN has the runtime linked in, and opens the cuBLASLt and NVRTC of its own major version of
  /// CUDA, whatever other toolkits there are. Only some of its engines need them.
  void judge_cudnn_companions(const std::vector<Dependency>& companions) {
    const std::vector<std::string> faults = faults_of(companions);
    if (faults.empty()) return;
    const int built_for = cuda_of(parts[3]);
    const int toolkit = std::max({cuda_of(parts[0]), cuda_of(parts[1]), cuda_of(parts[2])});
    const bool mismatched = toolkit != 0 && toolkit / 1000 != built_for / 1000;
    const std::string path = properties_.text("CUDNN_PATH");
    std::string message = fmt::format(
        "cuDNN {} is built for CUDA {}, and lacks libraries of CUDA {}; install those",
        properties_.text("CUDNN_VERSION"), cuda_version_text(built_for), built_for / 1000);
    if (mismatched)
      message += fmt::format(", or the cuDNN for the toolkit's CUDA {}", toolkit / 1000);
    found_.push_back({code_name(mismatched ? Code::cudnn_wrong_cuda : Code::cudnn_part_missing),
                      mismatched ? Severity::error : Severity::warning, path, message,
                      join(faults, "\n")});
  }

  /// cuDNN drops GPUs before the toolkit does.
  void judge_gpu_for_cudnn(const ListedDevice& device) {
    const std::string version = properties_.text("CUDNN_VERSION");
    const std::uint64_t capability = compute_capability(device);
    const std::uint64_t oldest = oldest_gpu_of_cudnn(cuda_version_in(version));
    if (capability == 0 || capability >= oldest) return;
    found_.push_back(
        {code_name(Code::cuda_gpu_too_old), Severity::error, device.id,
         fmt::format("{} has compute capability {}, and cuDNN {} needs {} or more; use {}",
                     title_of(device), capability_text(capability), version,
                     capability_text(oldest),
                     capability >= 50 ? "cuDNN 9.10 or older" : "an older cuDNN"),
         properties_.text("CUDNN_PATH")});
  }

  /// False if it is too old for the toolkit.
  bool judge_gpu(const ListedDevice& device) {
    const std::uint64_t capability = compute_capability(device);
    const auto* listed = properties_.find<std::vector<std::uint64_t>>("NVRTC_CAPABILITIES");
    const bool nvrtc_tells = listed != nullptr && !listed->empty();
    const int toolkit = cuda_of(nvrtc_tells ? parts[1] : parts[0]);
    if (capability == 0 || toolkit == 0) return true;
    const std::uint64_t oldest = nvrtc_tells ? std::ranges::min(*listed) : oldest_gpu_of(toolkit);
    const std::string start =
        fmt::format("{} has compute capability {}, and CUDA {}", title_of(device),
                    capability_text(capability), cuda_version_text(toolkit));
    if (capability < oldest) {
      found_.push_back({code_name(Code::cuda_gpu_too_old), Severity::error, device.id,
                        fmt::format("{} needs {} or more; use an older toolkit", start,
                                    capability_text(oldest))});
    } else if (nvrtc_tells && capability / 10 > std::ranges::max(*listed) / 10) {
      found_.push_back({code_name(Code::cuda_gpu_too_new), Severity::warning, device.id,
                        fmt::format("{} knows none above {}, so only programs that ship PTX run; "
                                    "use a newer toolkit",
                                    start, capability_text(std::ranges::max(*listed)))});
    }
    return capability >= oldest;
  }

  const Platform& platform_;
  const Properties& properties_;
  const int driver_;
  std::vector<Finding> found_;
};

}  // namespace

std::vector<Finding> judge_toolkit(const Platform& platform, const CudaFacts& facts) {
  return ToolkitCheck(platform).judge(facts);
}

}  // namespace clvet
