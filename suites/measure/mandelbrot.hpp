// mandelbrot/…: why a read that is timed on the host's clock seems to take as long as the kernel
// before it.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <string_view>

#include "suites/framework/registry.hpp"
#include "suites/measure/mandelbrot_scene.hpp"

namespace clvet::methods {

inline constexpr std::array<std::string_view, 3> mandelbrot_names{
    "mandelbrot/kernel", "mandelbrot/copy", "mandelbrot/copy-by-host-clock"};

/// The figure with this index in `mandelbrot_names`.
Measurement measure_mandelbrot(MandelbrotScene& scene, std::size_t index, Level level);

/// One batch, so that all three figures are of the same scene.
template <typename Device, typename MakeCase>
BasicBatch<Device> mandelbrot_batch(MakeCase case_for,
                                    std::shared_ptr<MandelbrotScene> (*make_scene)(Device&)) {
  BasicBatch<Device> batch;
  for (const std::string_view name : mandelbrot_names) batch.cases.push_back(case_for(name, {}));
  batch.prepare = [make_scene](Device& prepared, std::span<const std::size_t>) {
    return [scene = make_scene(prepared)](Device& device, std::size_t index) {
      device.report(measure_mandelbrot(*scene, index, device.level()));
    };
  };
  return batch;
}

}  // namespace clvet::methods
