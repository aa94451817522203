#include "suites/cuda/calls/handles.hpp"

namespace clvet::cuda {

Launch covering(std::size_t items, std::uint32_t block) {
  return {{static_cast<std::uint32_t>((items + block - 1) / block)}, {block}};
}

// Not cuMemcpyHtoD: from pageable memory it may return before the data has reached the device.
void Stream::write_bytes(CUdeviceptr to, const void* from, std::size_t size) const {
  if (size > 0) api().cuMemcpyHtoDAsync(to, from, size, *this);
  finish();
}

void Stream::read_bytes(void* to, CUdeviceptr from, std::size_t size) const {
  if (size > 0) api().cuMemcpyDtoHAsync(to, from, size, *this);
  finish();
}

void Stream::launch_with(CUfunction kernel, const Launch& shape, void** arguments) const {
  api().cuLaunchKernel(kernel, shape.grid.x, shape.grid.y, shape.grid.z, shape.block.x,
                       shape.block.y, shape.block.z, shape.shared_bytes, *this, arguments, nullptr);
}

CUfunction Module::kernel(const std::string& name) const {
  CUfunction function = nullptr;
  api().cuModuleGetFunction(&function, *this, name.c_str());
  return function;
}

}  // namespace clvet::cuda
