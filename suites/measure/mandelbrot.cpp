#include "suites/measure/mandelbrot.hpp"

#include <fmt/core.h>

#include <chrono>
#include <functional>
#include <thread>
#include <utility>

namespace clvet::methods {
namespace {

using Scene = MandelbrotScene;

/// What is left of the full limit in 16 bits.
constexpr std::uint32_t wrapped_limit = Scene::full_limit % 65536;

/// Renders take long and vary little.
Effort render_effort(Level level) {
  return level == Level::full ? figure_effort(level) : point_effort(level);
}

/// Measures at the scene's limit, and at the same share of the limit that wrapped.
Measurement at_both_limits(const Scene& scene, Level level,
                           const std::function<Timing(std::uint32_t limit)>& run) {
  const auto wrapped =
      static_cast<std::uint32_t>(std::uint64_t{scene.limit()} * wrapped_limit / Scene::full_limit);
  Measurement figure;
  std::vector<Point> curve;
  for (const std::uint32_t limit : {wrapped, scene.limit()}) {
    figure = sample([&] { return run(limit); }, render_effort(level));
    curve.push_back({0, fmt::format("{} iterations", limit), figure.value, figure.noise});
  }
  figure.curve = std::move(curve);
  return figure;
}

/// Leaves the kernel alone for longer than it takes. If it ran meanwhile, little is left to wait
/// for. A busy machine can only make the wait longer, so one short wait settles it.
bool runs_unattended(Scene& scene, double kernel_seconds, bool flush) {
  for (const double patience : {1.25, 4.0}) {
    scene.render(scene.limit());
    if (flush) scene.renderer().flush();
    std::this_thread::sleep_for(std::chrono::duration<double>(patience * kernel_seconds));
    const HostTimer timer;
    scene.renderer().wait();
    const double waited = timer.seconds();
    scene.read();
    scene.verify();
    if (waited < kernel_seconds / 16) return true;
  }
  return false;
}

std::string_view when_work_starts(Scene& scene, double kernel_seconds) {
  if (runs_unattended(scene, kernel_seconds, false)) return "at enqueue";
  if (runs_unattended(scene, kernel_seconds, true)) return "only at a flush";
  return "only when the host waits for it";
}

/// A kernel and the blocking read that follows it at once.
class RenderAndRead {
 public:
  RenderAndRead(Scene& scene, std::uint32_t limit) {
    const HostTimer timer;
    scene.render(limit);
    read_called_ = timer.seconds();
    scene.read();
    read_returned_ = timer.seconds();
    scene.verify();
    times_ = scene.renderer().timeline();
  }

  Timing read_by_host_clock() const { return {read_returned_ - read_called_}; }

  /// Whether the enqueue took longer than the read, because the kernel ran inside it.
  bool enqueue_blocked() const { return read_called_ > read_by_host_clock().host; }

  /// Empty unless the stamps span what the host saw.
  std::vector<CommandTimes> timeline() const {
    const double share = times_.empty() ? 0 : times_.back().ended / read_returned_;
    return share > 0.8 && share < 1.05 ? times_ : std::vector<CommandTimes>();
  }

 private:
  std::vector<CommandTimes> times_;
  double read_called_ = 0;
  double read_returned_ = 0;
};

Measurement measure_kernel(Scene& scene, Level level) {
  Measurement kernel =
      at_both_limits(scene, level, [&](std::uint32_t limit) { return scene.time_kernel(limit); });
  kernel.picture = scene.picture();
  if (scene.side() != Scene::full_side || scene.limit() != Scene::full_limit) {
    kernel.notes.push_back(
        fmt::format("scaled down for a slow device, from {0} x {0} at {1} iterations",
                    Scene::full_side, Scene::full_limit));
  }
  kernel.notes.push_back(
      fmt::format("a limit of {} that is kept in 16 bits becomes {}, which seems so much faster",
                  Scene::full_limit, wrapped_limit));
  kernel.notes.push_back(
      fmt::format("this driver starts work {}", when_work_starts(scene, kernel.value)));
  return kernel;
}

Measurement measure_copy(Scene& scene, Level level) {
  const auto run = [&] {
    scene.render(1);
    const Timing timing = scene.time_read();
    scene.verify();
    return timing;
  };
  Measurement copy = sample(run, figure_effort(level));
  copy.notes.emplace_back("the true copy: the read alone, after the kernel has ended");
  return copy;
}

Measurement measure_copy_by_host_clock(Scene& scene, Level level) {
  std::vector<CommandTimes> timeline;
  bool enqueue_blocks = true;
  Measurement copy = at_both_limits(scene, level, [&](std::uint32_t limit) {
    const RenderAndRead run(scene, limit);
    if (auto times = run.timeline(); limit == scene.limit() && !times.empty()) timeline = times;
    enqueue_blocks = enqueue_blocks && run.enqueue_blocked();
    return run.read_by_host_clock();
  });
  copy.notes.emplace_back(
      enqueue_blocks ? "the mistake does not show: this driver runs the kernel inside the enqueue"
                     : "the mistake: a blocking read first waits for the kernel, and the host's "
                       "clock counts that");
  if (timeline.empty()) copy.notes.emplace_back("no timeline: the driver has no usable stamps");
  copy.timeline = std::move(timeline);
  return copy;
}

}  // namespace

Measurement measure_mandelbrot(Scene& scene, std::size_t index, Level level) {
  constexpr std::array methods{measure_kernel, measure_copy, measure_copy_by_host_clock};
  Measurement figure = methods.at(index)(scene, level);
  figure.name = mandelbrot_names.at(index);
  figure.settings = {{"side", scene.side()}, {"iterations", scene.limit()}};
  return figure;
}

}  // namespace clvet::methods
