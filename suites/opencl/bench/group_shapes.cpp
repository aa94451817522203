// groups/shapes: one small 3-D kernel in groups of different shapes, in work-items a second.
#include <algorithm>
#include <array>

#include "suites/opencl/bench/benchmark.hpp"
#include "suites/opencl/bench/ledger.hpp"
#include "suites/opencl/bench/stopwatch.hpp"

namespace clvet::opencl::bench {
namespace {

constexpr std::string_view source = R"(
kernel void broadcast(global const uint* plane, global const uint* line, global uint* cube) {
  const size_t in_plane = get_global_id(1) * get_global_size(0) + get_global_id(0);
  const size_t z = get_global_id(2);
  cube[z * get_global_size(1) * get_global_size(0) + in_plane] += plane[in_plane] + line[z];
})";

/// Empty leaves the choice to the driver.
using Group = std::vector<std::size_t>;

std::vector<Group> groups_to_try(Level level) {
  std::vector<Group> groups{{},        {1, 1, 1},   {64, 1, 1}, {1, 1, 8},
                            {4, 4, 4}, {16, 16, 1}, {32, 4, 2}};
  if (level == Level::full) {
    groups.insert(groups.end(), {{1, 16, 1}, {8, 8, 1}, {8, 8, 8}, {64, 4, 1}, {64, 4, 4}});
  }
  return groups;
}

std::string label_of(const Group& group) {
  return group.empty() ? "driver's choice" : fmt::format("{}x{}x{}", group[0], group[1], group[2]);
}

class Broadcast {
 public:
  explicit Broadcast(Device& device)
      : device_(device),
        most_depth_(static_cast<std::size_t>(affordable_bytes(device, 4 * mebibyte)) /
                    sizeof(cl_uint) / plane_cells),
        plane_(device.random().integers<cl_uint>(plane_cells)),
        line_(device.random().integers<cl_uint>(most_depth_)),
        inputs_{device.upload(plane_), device.upload(line_)},
        stopwatch_(device),
        cube_(device, stopwatch_.queue(), plane_cells * most_depth_),
        kernel_(device.build(source).kernel("broadcast")) {
    kernel_.set_arguments(inputs_[0], inputs_[1], cube_);
  }

  bool allows(const Group& group) const {
    const auto limits = device_.query_list<std::size_t>(CL_DEVICE_MAX_WORK_ITEM_SIZES);
    std::size_t items = 1;
    for (std::size_t axis = 0; axis < group.size(); ++axis) {
      if (axis >= limits.size() || group[axis] > limits[axis]) return false;
      items *= group[axis];
    }
    return items <= kernel_.largest_group(device_.id());
  }

  /// A unit of size is one plane: first more planes, then more launches.
  Workload workload(const Group& group) {
    return {.run = [this, group](std::uint64_t planes) { return run(group, planes); },
            .least = 8,
            .most = most_depth_ * 1024,
            .seconds = brief_run_seconds / 2,
            .amount = plane_cells,
            .unit = "OP/s"};
  }

 private:
  static constexpr std::size_t columns = 64;
  static constexpr std::size_t rows = 16;
  static constexpr std::size_t plane_cells = columns * rows;

  Timing run(const Group& group, std::uint64_t planes) {
    const auto depth = static_cast<std::size_t>(std::min<std::uint64_t>(planes, most_depth_));
    const auto launches = static_cast<cl_uint>(planes / depth);
    const Timing timing =
        stopwatch_.time_launches(kernel_, {{columns, rows, depth}, group}, launches);
    cube_.expect_each(fmt::format("the cube, in groups of {}", label_of(group)),
                      plane_cells * depth, [&](std::size_t i) {
                        return launches * (plane_[i % plane_cells] + line_[i / plane_cells]);
                      });
    return timing;
  }

  Device& device_;
  std::size_t most_depth_;
  std::vector<cl_uint> plane_;
  std::vector<cl_uint> line_;
  std::array<Buffer, 2> inputs_;
  Stopwatch stopwatch_;
  Ledger cube_;
  Kernel kernel_;
};

Measurement measure_shapes(Device& device) {
  Broadcast broadcast(device);
  Measurement best;
  std::vector<Point> curve;
  for (const Group& group : groups_to_try(device.level())) {
    if (!broadcast.allows(group)) continue;
    Measurement rate = measure_rate(broadcast.workload(group), point_effort(device.level()));
    curve.push_back({.label = label_of(group), .value = rate.value, .noise = rate.noise});
    rate.notes.push_back("work-items a second in the fastest groups: " + label_of(group));
    if (rate.value > best.value) best = std::move(rate);
  }
  best.curve = std::move(curve);
  return best;
}

void declare(Registry& registry) { add_benchmark(registry, "groups/shapes", measure_shapes); }

const Registration registration(declare);

}  // namespace
}  // namespace clvet::opencl::bench
