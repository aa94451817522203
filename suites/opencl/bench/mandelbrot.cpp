// mandelbrot/…: why a read that is timed on the host's clock seems to take as long as the kernel
// before it.
#include <array>
#include <chrono>
#include <memory>
#include <thread>

#include "suites/opencl/bench/benchmark.hpp"
#include "suites/opencl/bench/mandelbrot_scene.hpp"

namespace clvet::opencl::bench {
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
  const Queue& queue = scene.stopwatch().queue();
  for (const double patience : {1.25, 4.0}) {
    Event rendered(queue.api());
    scene.render(scene.limit(), rendered.receive());
    if (flush) queue.api().clFlush(queue);
    std::this_thread::sleep_for(std::chrono::duration<double>(patience * kernel_seconds));
    const HostTimer timer;
    wait_for(rendered);
    const double waited = timer.seconds();
    scene.read(nullptr);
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
  RenderAndRead(Scene& scene, std::uint32_t limit)
      : kernel_(scene.stopwatch().queue().api()), read_(kernel_.api()) {
    const HostTimer timer;
    scene.render(limit, kernel_.receive());
    read_called_ = timer.seconds();
    scene.read(read_.receive());
    read_returned_ = timer.seconds();
    scene.verify();
  }

  Timing read_by_host_clock() const { return {read_returned_ - read_called_}; }

  /// Whether the enqueue took longer than the read, because the kernel ran inside it.
  bool enqueue_blocked() const { return read_called_ > read_by_host_clock().host; }

  /// Empty unless the stamps are in order and span what the host saw.
  std::vector<CommandTimes> timeline() const {
    const std::optional<Stamps> kernel = stamps_of(kernel_);
    const std::optional<Stamps> read = stamps_of(read_);
    if (!kernel || !read) return {};
    std::vector<CommandTimes> times;
    for (const auto& [command, stamps] : {std::pair{"kernel", *kernel}, {"read", *read}}) {
      if (stamps.queued > stamps.submitted || stamps.submitted > stamps.started ||
          stamps.started > stamps.ended) {
        return {};
      }
      const auto since = [&](cl_ulong stamp) { return seconds_between(kernel->queued, stamp); };
      times.push_back({command, since(stamps.queued), since(stamps.submitted),
                       since(stamps.started), since(stamps.ended)});
    }
    const double share = times.back().ended / read_returned_;
    return share > 0.8 && share < 1.05 ? times : std::vector<CommandTimes>();
  }

 private:
  Event kernel_;
  Event read_;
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
    scene.render(1, nullptr);
    const Timing timing = scene.stopwatch().time(
        1, [&](std::size_t, Parameter<cl_event*> done) { scene.read(done); });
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
  if (timeline.empty()) copy.notes.emplace_back("no timeline: the driver's stamps are not usable");
  copy.timeline = std::move(timeline);
  return copy;
}

struct Figure {
  std::string_view name;
  Measurement (*measure)(Scene&, Level);
};

constexpr std::array figures{
    Figure{"mandelbrot/kernel", measure_kernel},
    Figure{"mandelbrot/copy", measure_copy},
    Figure{"mandelbrot/copy-by-host-clock", measure_copy_by_host_clock},
};

/// One batch, so that all three figures are of the same scene.
void declare(Registry& registry) {
  Batch batch;
  for (const Figure& figure : figures) batch.cases.push_back(benchmark_case(figure.name));
  batch.prepare = [](Device& prepared, std::span<const std::size_t>) {
    return [scene = std::make_shared<Scene>(prepared)](Device& device, std::size_t index) {
      Measurement measurement = figures.at(index).measure(*scene, device.level());
      measurement.name = figures.at(index).name;
      measurement.settings = {{"side", scene->side()}, {"iterations", scene->limit()}};
      device.report(std::move(measurement));
    };
  };
  registry.add(std::move(batch));
}

const Registration registration(declare);

}  // namespace
}  // namespace clvet::opencl::bench
