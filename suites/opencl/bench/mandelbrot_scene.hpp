// Renders the Mandelbrot set on a device, at a size that it can manage, and verifies every pixel.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "suites/opencl/bench/stopwatch.hpp"
#include "suites/reference/mandelbrot.hpp"

namespace clvet::opencl::bench {

class MandelbrotScene {
 public:
  static constexpr std::uint32_t full_side = 800;
  static constexpr std::uint32_t full_limit = 80'000;

  explicit MandelbrotScene(Device& device);

  Stopwatch& stopwatch() { return stopwatch_; }
  std::uint32_t side() const { return view_.side; }
  std::uint32_t limit() const { return limit_; }

  /// Enqueues the kernel. Each render's counts are offset by a stamp of its own.
  void render(std::uint32_t limit, Parameter<cl_event*> done);
  /// Blocks until the picture is read.
  void read(Parameter<cl_event*> done);
  /// Fails unless what was read is the last render's picture.
  void verify() const;
  /// Renders, reads and verifies; gives the kernel's time.
  Timing time_kernel(std::uint32_t limit);
  /// What was read last.
  Picture picture() const;

 private:
  void set_side(std::uint32_t side);
  void fit_to_device();

  Device& device_;
  Stopwatch stopwatch_;
  Kernel kernel_;
  Buffer buffer_;
  reference::MandelbrotView view_;
  std::vector<std::uint32_t> escapes_;
  std::vector<cl_uint> counts_;
  std::uint32_t limit_ = full_limit;
  std::uint32_t rendered_limit_ = 0;
  cl_uint stamp_ = 0;
};

}  // namespace clvet::opencl::bench
