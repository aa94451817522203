#include "suites/opencl/harness/paced_launch.hpp"

#include "suites/framework/sampling.hpp"

namespace clvet::opencl {

void launch_in_parts(Device& device, const Kernel& kernel, std::size_t group, Work work,
                     const std::function<void(const Part&)>& select) {
  // A CPU has no watchdog, and its threads only meet in a long launch.
  if ((device.query<cl_device_type>(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0) {
    work.least_items = work.items;
    work.seconds = 1;
  }
  for (Pace pace(work);;) {
    const Part part = pace.part();
    select(part);
    const HostTimer timer;
    device.queue().launch(kernel, {.global = {part.items}, .local = {group}});
    if (pace.is_last_part()) return;
    device.queue().finish();
    pace.advance(timer.seconds());
  }
}

}  // namespace clvet::opencl
