// CUDA arrays, and copies of boxes to and from them.
#pragma once

#include <cstddef>
#include <span>

#include "suites/cuda/calls/device.hpp"

namespace clvet::cuda {

/// A height or a depth of 0 says that the array has no such dimension.
Array make_array(const Device& device, const CUDA_ARRAY3D_DESCRIPTOR& descriptor);

/// For a texture or a surface.
CUDA_RESOURCE_DESC resource_of(CUarray array);

/// These take the whole array, with its rows and slices packed.
void write_array(const Device& device, CUarray array, const CUDA_ARRAY3D_DESCRIPTOR& descriptor,
                 std::span<const std::uint8_t> bytes);
Bytes read_array(const Device& device, CUarray array, const CUDA_ARRAY3D_DESCRIPTOR& descriptor,
                 std::size_t size);

}  // namespace clvet::cuda
