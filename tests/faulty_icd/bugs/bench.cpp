// Drivers that would look faster than they are.
#include <array>
#include <cstdlib>
#include <memory>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "tests/faulty_icd/intercept.hpp"

namespace faulty::bench_bugs {
namespace {

/// True once: at the third call of this process that it is asked about.
bool strikes_now() {
  static int calls = 0;
  return ++calls == 3;
}

/// Whether the kernel's name starts with the value of FAULTY_KERNEL.
bool is_target(Table& table, cl_kernel kernel) {
  std::array<char, 128> name{};
  table.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, name.size(), name.data(), nullptr);
  const char* target = std::getenv("FAULTY_KERNEL");
  return target != nullptr && std::string_view(name.data()).starts_with(target);
}

const Bug one_idle_launch("one-idle-launch", [](Table& table) {
  intercept<&Table::clEnqueueNDRangeKernel>(
      table, [&table](auto& real, cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                      auto offset, auto global, auto local, auto... events) {
        if (is_target(table, kernel) && strikes_now()) {
          return table.clEnqueueMarkerWithWaitList(queue, events...);
        }
        return real(queue, kernel, dimensions, offset, global, local, events...);
      });
});

const Bug one_short_launch("one-short-launch", [](Table& table) {
  intercept<&Table::clEnqueueNDRangeKernel>(
      table, [&table](auto& real, cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                      auto offset, auto global, auto local, auto... events) {
        std::vector<std::size_t> range(global, global + dimensions);
        const std::size_t last_group = local == nullptr ? 1 : local[dimensions - 1];
        if (is_target(table, kernel) && range.back() > last_group && strikes_now()) {
          range.back() -= last_group;
        }
        return real(queue, kernel, dimensions, offset, range.data(), local, events...);
      });
});

/// Leaves alone the blocking transfers that only set a benchmark up, or check it.
const auto shorten_transfer = [](auto& real, cl_command_queue queue, cl_mem buffer,
                                 cl_bool blocking, std::size_t offset, std::size_t size,
                                 auto... rest) {
  const bool strikes = blocking == CL_FALSE && strikes_now();
  return real(queue, buffer, blocking, offset, strikes ? size - 8 : size, rest...);
};

const auto shorten_region = [](auto& real, cl_command_queue queue, cl_mem from, cl_mem to,
                               auto from_origin, auto to_origin, auto region, auto... rest) {
  const std::array<std::size_t, 3> done{region[0] - (strikes_now() ? 1 : 0), region[1], region[2]};
  return real(queue, from, to, from_origin, to_origin, done.data(), rest...);
};

const Bug one_short_copy("one-short-copy", [](Table& table) {
  intercept<&Table::clEnqueueWriteBuffer>(table, shorten_transfer);
  intercept<&Table::clEnqueueReadBuffer>(table, shorten_transfer);
  intercept<&Table::clEnqueueCopyBufferRect>(table, shorten_region);
  intercept<&Table::clEnqueueCopyImage>(table, shorten_region);
  intercept<&Table::clEnqueueCopyBuffer>(
      table, [](auto& real, cl_command_queue queue, cl_mem from, cl_mem to, std::size_t from_offset,
                std::size_t to_offset, std::size_t size, auto... events) {
        return real(queue, from, to, from_offset, to_offset, strikes_now() ? size - 4 : size,
                    events...);
      });
});

/// One mapping is of other memory than the buffer's, and its unmap moves nothing either.
const Bug one_detached_map("one-detached-map", [](Table& table) {
  const auto decoy = std::make_shared<std::vector<char>>();
  intercept<&Table::clEnqueueMapBuffer>(
      table, [decoy](auto& real, cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                     cl_map_flags flags, std::size_t offset, std::size_t size, auto... rest) {
        void* mapped = real(queue, buffer, blocking, flags, offset, size, rest...);
        if (!strikes_now()) return mapped;
        decoy->resize(size);
        return static_cast<void*>(decoy->data());
      });
  intercept<&Table::clEnqueueUnmapMemObject>(
      table, [&table, decoy](auto& real, cl_command_queue queue, cl_mem buffer, void* mapped,
                             auto... events) {
        if (mapped == decoy->data()) return table.clEnqueueMarkerWithWaitList(queue, events...);
        return real(queue, buffer, mapped, events...);
      });
});

void falsify_stamps(Table& table, cl_ulong (*falsify)(cl_profiling_info name, cl_ulong stamp)) {
  intercept<&Table::clGetEventProfilingInfo>(
      table, [falsify](auto& real, cl_event event, cl_profiling_info name, std::size_t size,
                       void* value, std::size_t* size_returned) {
        const cl_int status = real(event, name, size, value, size_returned);
        auto* stamp = static_cast<cl_ulong*>(value);
        if (status == CL_SUCCESS && stamp != nullptr) *stamp = falsify(name, *stamp);
        return status;
      });
}

const Bug timer_runs_slow("timer-runs-slow", [](Table& table) {
  falsify_stamps(table, [](cl_profiling_info, cl_ulong stamp) { return stamp / 4 * 3; });
});

const Bug timer_runs_fast("timer-runs-fast", [](Table& table) {
  falsify_stamps(table, [](cl_profiling_info, cl_ulong stamp) { return stamp * 1000; });
});

const Bug timer_is_constant("timer-is-constant", [](Table& table) {
  falsify_stamps(table, [](cl_profiling_info name, cl_ulong) { return cl_ulong{name}; });
});

const Bug wakes_slowly("wakes-slowly", [](Table& table) {
  const auto is_idle = std::make_shared<bool>();
  intercept<&Table::clFinish>(table, [is_idle](auto& real, cl_command_queue queue) {
    *is_idle = true;
    return real(queue);
  });
  intercept<&Table::clEnqueueNDRangeKernel>(table, [is_idle](auto& real, auto... arguments) {
    if (std::exchange(*is_idle, false)) std::this_thread::sleep_for(std::chrono::microseconds(400));
    return real(arguments...);
  });
});

/// Holds each kernel back behind a user event, until a flush or a call that implies one.
const Bug work_waits_for_a_flush("work-waits-for-a-flush", [](Table& table) {
  const auto gates = std::make_shared<std::vector<cl_event>>();
  intercept<&Table::clEnqueueNDRangeKernel>(
      table, [&table, gates](auto& real, cl_command_queue queue, cl_kernel kernel,
                             cl_uint dimensions, auto offset, auto global, auto local, cl_uint,
                             const cl_event*, cl_event* done) {
        std::array<cl_context, 1> context{};
        table.clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, &context, nullptr);
        gates->push_back(table.clCreateUserEvent(context[0], nullptr));
        return real(queue, kernel, dimensions, offset, global, local, 1, &gates->back(), done);
      });
  const auto flushing = [&table, gates](auto& real, auto... arguments) {
    for (cl_event gate : std::exchange(*gates, {})) table.clSetUserEventStatus(gate, CL_COMPLETE);
    return real(arguments...);
  };
  intercept<&Table::clFlush>(table, flushing);
  intercept<&Table::clFinish>(table, flushing);
  intercept<&Table::clWaitForEvents>(table, flushing);
  intercept<&Table::clEnqueueReadBuffer>(table, flushing);
});

}  // namespace
}  // namespace faulty::bench_bugs
