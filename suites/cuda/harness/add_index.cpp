#include "suites/cuda/harness/add_index.hpp"

#include "suites/cuda/harness/add_index.ptx.hpp"
#include "suites/framework/expect.hpp"

namespace clvet::cuda {

AddIndex::AddIndex(const Device& device)
    : device_(device), module_(device.load(std::string(ptx()))) {}

std::string_view AddIndex::ptx() { return embedded::add_index_ptx; }

AddIndex::Words AddIndex::applied_to(Words values) {
  for (std::uint32_t i = 0; i < values.size(); ++i) values[i] += i;
  return values;
}

void AddIndex::run(CUdeviceptr address) const {
  device_.stream().launch(module_.kernel("add_index"), covering(words), address);
  device_.stream().finish();
}

void AddIndex::check(Random& random) const {
  const Words before = random.integers<std::uint32_t>(words);
  const DeviceMemory memory = device_.upload(before);
  run(memory);
  expect_same_values("the kernel's output", device_.stream().read<std::uint32_t>(memory, words),
                     applied_to(before));
}

}  // namespace clvet::cuda
