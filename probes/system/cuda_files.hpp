// The names under which a report tells of CUDA, and what can be known of it from files alone.
#pragma once

#include <string>
#include <vector>

#include "probes/report/report.hpp"
#include "probes/system/library_search.hpp"

namespace clvet {

inline constexpr const char* cuda_api = "cuda";
inline constexpr const char* cuda_library = "libcuda.so.1";

inline bool is_cuda(const Icd& icd) { return icd.api == cuda_api; }

/// The CUDA driver as an ICD that is yet to be listed.
Icd cuda_driver();
bool has_cuda_probe();
/// Whether the case is of the suites `cuda`, `cublas` or `cudnn`.
bool is_cuda_case(std::string_view name);

/// 12040 for `12.4` and `12.4.1`; 0 for anything else.
int cuda_version_in(const std::string& text);
/// `12.4` for 12040.
std::string cuda_version_text(int version);

/// `580.65.06` of a driver's library, whose real name ends in its release; empty if it does not.
std::string nvidia_release_of(const std::string& library);

/// The libraries that cuDNN's own would open as it works, as the dynamic linker would find them.
/// Which it needs depends on CUDNN_LIB_CONFIG. The first is opened at the first call.
std::vector<Dependency> cudnn_parts(const std::string& library, const LibrarySearch& search,
                                    const Environment& environment);

/// What those parts link, and the linker would not find.
std::vector<Dependency> lacking_dependencies(const std::vector<Dependency>& cudnn_parts,
                                             const LibrarySearch& search);

/// The cuBLASLt and NVRTC of that major version of CUDA, as these parts would find them.
std::vector<Dependency> cudnn_companions(const std::vector<Dependency>& cudnn_parts, int cuda_major,
                                         const LibrarySearch& search);

}  // namespace clvet
