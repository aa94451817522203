#include "probes/doctor/cuda.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "probes/doctor/cuda_toolkit.hpp"
#include "probes/doctor/driver_status.hpp"
#include "probes/doctor/first_kernel.hpp"
#include "probes/doctor/fixes.hpp"
#include "probes/doctor/hardware.hpp"
#include "probes/doctor/nodes.hpp"
#include "probes/doctor/resource_limits.hpp"
#include "probes/doctor/working_driver.hpp"
#include "probes/system/cuda_files.hpp"
#include "probes/system/files.hpp"
#include "probes/text/wording.hpp"

namespace clvet {
namespace {

/// Values of CUresult. clvet itself builds without the toolkit's headers.
constexpr int stub_library = 34;
constexpr int no_device = 100;
constexpr int invalid_device = 101;
constexpr int driver_mismatch = 803;
constexpr int compatibility_unsupported = 804;

int start_status(const Icd& cuda) {
  const auto* error = cuda.platforms.empty()
                          ? nullptr
                          : cuda.platforms[0].properties.find<QueryError>("CUDA_INITIALIZED");
  return error != nullptr ? error->status.value_or(0) : 0;
}

/// Takes the driver's folder off LD_LIBRARY_PATH, if that is how it was found.
Diagnosis without_its_folder(Finding finding, const CudaFacts& facts) {
  if (facts.drivers.empty()) return {finding};
  const std::string folder = real_path(std::filesystem::path(facts.drivers[0]).parent_path());
  std::vector<std::string> entries = facts.environment.entries("LD_LIBRARY_PATH");
  if (std::erase_if(entries, [&](const std::string& it) { return real_path(it) == folder; }) == 0) {
    return {finding};
  }
  return fixed_by(finding, {{"LD_LIBRARY_PATH",
                             entries.empty() ? std::nullopt : std::optional(join(entries, ":"))}});
}

/// The toolkit's own copy is needed for linking, and ldconfig takes up any file named lib*.so*.
std::string retiring_stub(const std::string& path) {
  const std::string folder = folder_of(path);
  if (base_name(folder) == "stubs") {
    return "grep -rn /stubs /etc/ld.so.conf*  # take that line out, and run ldconfig";
  }
  return fix::rename(path, path_in(folder, "stub-of-" + base_name(path))) + " && " +
         fix::as_root("ldconfig");
}

Diagnosis stub(const Icd& cuda, const CudaFacts& facts) {
  const std::string path = facts.drivers.empty() ? cuda.library_path : facts.drivers[0];
  const bool hides = facts.drivers.size() > 1;
  Finding finding{
      code_name(Code::cuda_stub_library),
      hides || !facts.hardware.nvidia_module.empty() ? Severity::error : Severity::warning,
      cuda.id,
      fmt::format("{} is the toolkit's stub, which is only for linking{}", path,
                  hides ? "; it hides " + facts.drivers[1] : ""),
      cuda.message,
      retiring_stub(path)};
  return without_its_folder(finding, facts);
}

Diagnosis mismatch(const Icd& cuda, const CudaFacts& facts) {
  const auto known = [](const std::string& release) {
    return release.empty() ? "of another release" : release;
  };
  Finding finding{code_name(Code::kernel_module_mismatch),
                  Severity::error,
                  cuda.id,
                  fmt::format("NVIDIA's kernel module is {} and {} is {}, so CUDA cannot start",
                              known(facts.hardware.nvidia_module), cuda.library_path,
                              known(nvidia_release_of(cuda.library_path))),
                  cuda.message,
                  matching_nvidias_module(facts.hardware)};
  return facts.drivers.size() > 1 ? without_its_folder(finding, facts) : Diagnosis{finding};
}

Diagnosis judge_start(const Icd& cuda, const CudaFacts& facts) {
  const int status = start_status(cuda);
  if (status == stub_library) return stub(cuda, facts);
  if (cuda.platforms.empty() && cuda.status == IcdStatus::unloadable) {
    const Finding finding{code_name(Code::cuda_library_broken), Severity::error, cuda.id,
                          "the CUDA driver is installed, but cannot be loaded", cuda.message};
    return facts.drivers.size() > 1 ? without_its_folder(finding, facts) : Diagnosis{finding};
  }
  const std::string release = nvidia_release_of(cuda.library_path);
  const std::string& module = facts.hardware.nvidia_module;
  if (status == driver_mismatch || status == compatibility_unsupported ||
      (!release.empty() && !module.empty() && release != module)) {
    return mismatch(cuda, facts);
  }
  if (auto node = judge_nvidia_nodes(facts.hardware)) return *node;
  if ((status == no_device || status == invalid_device || status == 0) &&
      facts.environment.has("CUDA_VISIBLE_DEVICES")) {
    return fixed_by(
        {code_name(Code::variable_invalid), Severity::error, "CUDA_VISIBLE_DEVICES",
         facts.environment.setting("CUDA_VISIBLE_DEVICES") + " hides every GPU", cuda.message},
        {{"CUDA_VISIBLE_DEVICES", std::nullopt}});
  }
  if (cuda.status == IcdStatus::empty) return {status_finding(cuda).value()};
  return {{code_name(Code::cuda_start_failed), Severity::error, cuda.id,
           "the CUDA driver does not start", cuda.message}};
}

/// A variable is to blame only if the GPUs appear without it.
Finding tried(Diagnosis diagnosis, const Icd& cuda, const Lab& lab) {
  Finding& finding = diagnosis.finding;
  if (!diagnosis.proof) return finding;
  const Icd seen = lab.list_again(cuda, diagnosis.proof->environment);
  finding.fix_verified = !devices_of(seen).empty();
  if (finding.fix_verified) {
    finding.fix_result = what_appears(seen);
    diagnosis.tried = true;
    lab.prove(diagnosis);
  } else if (has_code(finding, Code::variable_invalid)) {
    return status_finding(seen).value_or(finding);
  }
  return finding;
}

}  // namespace

CudaFacts find_cuda_facts(const Icd& cuda, const Environment& environment) {
  const LibrarySearch search(environment);
  CudaFacts facts{environment, find_hardware()};
  for (const std::string& path : search.candidates(cuda.library)) {
    const auto is_same = [&](const std::string& it) { return real_path(it) == real_path(path); };
    if (read_elf(path).foreign_architecture.empty() &&
        std::ranges::none_of(facts.drivers, is_same)) {
      facts.drivers.push_back(path);
    }
  }
  const std::string cudnn =
      cuda.platforms.empty() ? "" : cuda.platforms[0].properties.text("CUDNN_PATH");
  if (cudnn.empty()) return facts;
  facts.cudnn_parts = cudnn_parts(cudnn, search, environment);
  facts.cudnn_lacks = lacking_dependencies(facts.cudnn_parts, search);
  const int built_for = cuda_version_in(cuda.platforms[0].properties.text("CUDNN_CUDA_VERSION"));
  if (built_for != 0)
    facts.cudnn_companions = cudnn_companions(facts.cudnn_parts, built_for / 1000, search);
  return facts;
}

std::vector<Diagnosis> judge_cuda(const Icd& cuda, const CudaFacts& facts) {
  std::vector<Diagnosis> found;
  const bool died = is_broken(cuda.status) && cuda.status != IcdStatus::unloadable;
  if (died) found.push_back({status_finding(cuda).value()});
  if (!devices_of(cuda).empty()) {
    for (const Finding& finding : judge_toolkit(cuda.platforms[0], facts)) {
      found.push_back({finding});
    }
  } else if (!died) {
    found.push_back(judge_start(cuda, facts));
  }
  return found;
}

std::vector<Finding> diagnose_cuda(const Icd& cuda, const Setup& setup, const Lab& lab) {
  std::vector<Finding> findings;
  for (Diagnosis diagnosis : judge_cuda(cuda, find_cuda_facts(cuda, setup.environment))) {
    if (has_code(diagnosis.finding, Code::cuda_start_failed) || ends_programs(cuda.status)) {
      blame_limits(diagnosis, [&] {
        const Icd again = lab.hurried().list_again(cuda, {});
        return again.status == IcdStatus::ok ? what_appears(again) : "";
      });
    }
    findings.push_back(tried(diagnosis, cuda, lab));
  }
  if (is_broken(cuda.status)) return findings;
  std::ranges::copy(judge_loading(cuda), std::back_inserter(findings));
  for (const DeviceOfIcd& listed : devices_of(cuda)) {
    const KernelTrial trial = lab.first_kernel(listed, {.scope = Scope::alone});
    if (!trial.failure.empty()) findings.push_back(kernel_symptom(listed, trial));
  }
  return findings;
}

}  // namespace clvet
