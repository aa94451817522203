#include "suites/opencl/bench/mandelbrot_scene.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "suites/opencl/bench/benchmark.hpp"
#include "suites/opencl/bench/mandelbrot.cl.hpp"

namespace clvet::opencl::bench {
namespace {

/// Fewer iterations than this no longer give a fair picture, so the picture shrinks instead.
constexpr std::uint32_t least_limit = 39;
constexpr std::uint32_t least_side = 25;

/// The full side, halved until the device can afford its counts.
std::uint32_t affordable_side(const Device& device) {
  const std::uint64_t bytes = affordable_bytes(device, 4 * mebibyte);
  std::uint32_t side = MandelbrotScene::full_side;
  while (std::uint64_t{side} * side * sizeof(cl_uint) > bytes) side /= 2;
  return side;
}

}  // namespace

MandelbrotScene::MandelbrotScene(Device& device)
    : device_(device),
      stopwatch_(device),
      kernel_(
          device
              .build(fmt::format("#define FRACTION_BITS {}\n{}",
                                 reference::MandelbrotView::fraction_bits, embedded::mandelbrot_cl))
              .kernel("mandelbrot")) {
  fit_to_device();
}

void MandelbrotScene::set_side(std::uint32_t side) {
  if (side == view_.side) return;
  view_ = reference::whole_mandelbrot_set(side);
  escapes_ = reference::escape_counts(view_, full_limit);
  counts_.resize(escapes_.size());
  buffer_ = device_.make_buffer(CL_MEM_READ_WRITE, counts_.size() * sizeof(cl_uint));
}

void MandelbrotScene::fit_to_device() {
  const std::uint32_t most_side = affordable_side(device_);
  const auto at_side = [this](std::uint64_t side) {
    set_side(static_cast<std::uint32_t>(side));
    return time_kernel(least_limit);
  };
  // Twice the side is four times the work, so it grows a step at a time.
  for (std::uint32_t side = least_side;; side *= 2) {
    const std::uint32_t next = std::min(2 * side, most_side);
    if (fitting_size({at_side, side, next, longest_run_seconds / 2}) < next || next == most_side)
      break;
  }
  const auto at_limit = [this](std::uint64_t limit) {
    return time_kernel(static_cast<std::uint32_t>(limit));
  };
  limit_ = static_cast<std::uint32_t>(
      fitting_size({at_limit, least_limit, full_limit, longest_run_seconds}));
}

void MandelbrotScene::render(std::uint32_t limit, Parameter<cl_event*> done) {
  rendered_limit_ = limit;
  stamp_ = static_cast<cl_uint>(device_.random().next());
  kernel_.set_arguments(buffer_, view_.left, view_.top, view_.pixel, limit, stamp_);
  const std::array<std::size_t, 2> global{view_.side, view_.side};
  device_.api().clEnqueueNDRangeKernel(stopwatch_.queue(), kernel_, 2, nullptr, in(global), nullptr,
                                       0, nullptr, done);
}

void MandelbrotScene::read(Parameter<cl_event*> done) {
  device_.api().clEnqueueReadBuffer(stopwatch_.queue(), buffer_, CL_TRUE, 0,
                                    counts_.size() * sizeof(cl_uint), out(counts_), 0, nullptr,
                                    done);
}

void MandelbrotScene::verify() const {
  for (std::size_t i = 0; i < counts_.size(); ++i) {
    const std::uint32_t wanted = std::min(escapes_[i], rendered_limit_);
    if (counts_[i] - stamp_ == wanted) continue;
    fail("pixel ({}, {}) of {} x {} took {} iterations, not {}", i % side(), i / side(), side(),
         side(), counts_[i] - stamp_, wanted);
  }
}

Timing MandelbrotScene::time_kernel(std::uint32_t limit) {
  const Timing timing =
      stopwatch_.time(1, [&](std::size_t, Parameter<cl_event*> done) { render(limit, done); });
  read(nullptr);
  verify();
  return timing;
}

Picture MandelbrotScene::picture() const {
  Picture picture{side(), side()};
  for (const cl_uint stamped : counts_) {
    const cl_uint count = stamped - stamp_;
    const double brightness = std::min(40 * std::log2(count + 1.0), 255.0);
    picture.greys.push_back(count == rendered_limit_ ? 0 : static_cast<std::uint8_t>(brightness));
  }
  return picture;
}

}  // namespace clvet::opencl::bench
