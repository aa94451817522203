#include "probes/opencl/first_kernel.hpp"

#include <chrono>
#include <numeric>

#include "suites/framework/expect.hpp"
#include "suites/opencl/output.hpp"

namespace clvet::opencl {

void run_first_kernel(Device& device, const std::function<void()>& built) {
  // A constant that differs from run to run defeats every cache that is keyed on the source.
  const auto first =
      static_cast<cl_uint>(std::chrono::system_clock::now().time_since_epoch().count());
  const Program program = device.build(fmt::format(
      "kernel void first(global uint* out) {{ out[get_global_id(0)] = {}u + get_global_id(0); }}",
      first));
  built();

  std::vector<cl_uint> wanted(64);
  std::iota(wanted.begin(), wanted.end(), first);
  const Output<cl_uint> out(device, wanted.size());
  const Kernel kernel = program.kernel("first");
  kernel.set_arguments(out);
  device.queue().launch(kernel, {.global = {wanted.size()}});
  expect_same_values("the kernel's output", out.collect(), wanted);
  // pocl removes a program's files when the last command that uses it is done.
  device.settle();
}

}  // namespace clvet::opencl
