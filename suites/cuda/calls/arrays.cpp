#include "suites/cuda/calls/arrays.hpp"

#include <algorithm>
#include <cstring>

namespace clvet::cuda {
namespace {

CUDA_MEMCPY3D whole(const CUDA_ARRAY3D_DESCRIPTOR& descriptor, std::size_t size) {
  CUDA_MEMCPY3D copy{};
  copy.Height = std::max<std::size_t>(descriptor.Height, 1);
  copy.Depth = std::max<std::size_t>(descriptor.Depth, 1);
  copy.WidthInBytes = size / copy.Height / copy.Depth;
  return copy;
}

}  // namespace

Array make_array(const Device& device, const CUDA_ARRAY3D_DESCRIPTOR& descriptor) {
  Array array(device.api());
  device.api().cuArray3DCreate(array.receive(), &descriptor);
  return array;
}

CUDA_RESOURCE_DESC resource_of(CUarray array) {
  // The union's unused part must be zero too.
  CUDA_RESOURCE_DESC resource;
  std::memset(&resource, 0, sizeof resource);
  resource.resType = CU_RESOURCE_TYPE_ARRAY;
  resource.res.array.hArray = array;
  return resource;
}

void write_array(const Device& device, CUarray array, const CUDA_ARRAY3D_DESCRIPTOR& descriptor,
                 std::span<const std::uint8_t> bytes) {
  CUDA_MEMCPY3D copy = whole(descriptor, bytes.size());
  copy.srcMemoryType = CU_MEMORYTYPE_HOST;
  copy.srcHost = bytes.data();
  copy.srcPitch = copy.WidthInBytes;
  copy.srcHeight = copy.Height;
  copy.dstMemoryType = CU_MEMORYTYPE_ARRAY;
  copy.dstArray = array;
  device.api().cuMemcpy3DAsync(&copy, device.stream());
  device.stream().finish();
}

Bytes read_array(const Device& device, CUarray array, const CUDA_ARRAY3D_DESCRIPTOR& descriptor,
                 std::size_t size) {
  Bytes bytes(size);
  CUDA_MEMCPY3D copy = whole(descriptor, size);
  copy.srcMemoryType = CU_MEMORYTYPE_ARRAY;
  copy.srcArray = array;
  copy.dstMemoryType = CU_MEMORYTYPE_HOST;
  copy.dstHost = bytes.data();
  copy.dstPitch = copy.WidthInBytes;
  copy.dstHeight = copy.Height;
  device.api().cuMemcpy3DAsync(&copy, device.stream());
  device.stream().finish();
  return bytes;
}

}  // namespace clvet::cuda
