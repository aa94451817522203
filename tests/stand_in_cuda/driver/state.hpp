// What the files of the stand-in driver share.
#pragma once

#include <cstdint>
#include <vector>

#include "tests/stand_in_cuda/stand_in.hpp"

struct CUarray_st {
  CUDA_ARRAY3D_DESCRIPTOR descriptor{};
  std::vector<std::uint8_t> bytes;

  std::size_t channel_size() const;
  std::size_t row_size() const {
    return descriptor.Width * descriptor.NumChannels * channel_size();
  }
  std::size_t rows() const { return descriptor.Height == 0 ? 1 : descriptor.Height; }
  std::size_t slices() const { return descriptor.Depth == 0 ? 1 : descriptor.Depth; }
};

namespace stand_in {

/// Success when there is a context, and it has no sticky error.
CUresult context_status();
int attribute(CUdevice_attribute which);
void finish_all();
/// Makes memory of the host reachable by copies and kernels.
void adopt_memory(void* start, std::size_t size);

void sample(unsigned long long texture, const float* at, void* four_words);
void* surface_address(unsigned long long surface, int byte, int y);

template <typename T = std::uint8_t>
T* at(std::uint64_t address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<T*>(address);
}

}  // namespace stand_in

/// The first statement of an entry point that needs a context.
#define STAND_IN_CONTEXT_CALL() \
  STAND_IN_ENTER(CUresult);     \
  if (const CUresult state = ::stand_in::context_status()) return state
