// Whether NVIDIA's stack fits together: driver, GPU, toolkit and cuDNN.
#pragma once

#include <vector>

#include "probes/doctor/lab.hpp"
#include "probes/system/hardware.hpp"
#include "probes/system/library_search.hpp"

namespace clvet {

/// What is known of CUDA besides its listing.
struct CudaFacts {
  Environment environment;
  Hardware hardware;
  /// Every usable libcuda.so.1 on the search path, in the dynamic linker's order.
  std::vector<std::string> drivers;
  std::vector<Dependency> cudnn_parts;
  /// What they link, and is not to be had.
  std::vector<Dependency> cudnn_lacks;
  /// The cuBLASLt and NVRTC that they open.
  std::vector<Dependency> cudnn_companions;
};

CudaFacts find_cuda_facts(const Icd& cuda, const Environment& environment);

/// Each `proof` holds the variables that its fix changes.
std::vector<Diagnosis> judge_cuda(const Icd& cuda, const CudaFacts& facts);

/// The same, with each fix tried, and a first kernel run on each GPU that nothing else explains.
std::vector<Finding> diagnose_cuda(const Icd& cuda, const Setup& setup, const Lab& lab);

}  // namespace clvet
