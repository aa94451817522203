// images/…: kernels that read and write 2D images of the common formats, and the driver's copy.
#include <algorithm>
#include <array>
#include <bit>

#include "suites/opencl/bench/benchmark.hpp"
#include "suites/opencl/bench/images.cl.hpp"
#include "suites/opencl/bench/ledger.hpp"
#include "suites/opencl/bench/scramble.hpp"
#include "suites/opencl/bench/stopwatch.hpp"

namespace clvet::opencl::bench {
namespace {

struct Format {
  std::string_view name;
  cl_image_format id;
  std::size_t channels;
  std::size_t pixel_bytes;
  float per_unit;  ///< The whole number that a kernel's 1.0 stands for.
};

constexpr std::array formats{
    Format{"CL_RGBA/CL_UNORM_INT8", {CL_RGBA, CL_UNORM_INT8}, 4, 4, 255},
    Format{"CL_RGBA/CL_HALF_FLOAT", {CL_RGBA, CL_HALF_FLOAT}, 4, 8, 1},
    Format{"CL_RGBA/CL_FLOAT", {CL_RGBA, CL_FLOAT}, 4, 16, 1},
    Format{"CL_R/CL_FLOAT", {CL_R, CL_FLOAT}, 1, 4, 1},
};

constexpr cl_uint strip_rows = 16;

void require_format(Device& device, const Format& format) {
  require(device.query<cl_bool>(CL_DEVICE_IMAGE_SUPPORT) != CL_FALSE, "CL_DEVICE_IMAGE_SUPPORT");
  std::vector<cl_image_format> listed(1024);
  cl_uint count = 0;
  device.api().clGetSupportedImageFormats(
      device.context(), CL_MEM_READ_WRITE, CL_MEM_OBJECT_IMAGE2D,
      static_cast<cl_uint>(listed.size()), out(listed), out(count));
  listed.resize(std::min<std::size_t>(count, listed.size()));
  require(std::any_of(listed.begin(), listed.end(),
                      [&](const cl_image_format& id) {
                        return id.image_channel_order == format.id.image_channel_order &&
                               id.image_channel_data_type == format.id.image_channel_data_type;
                      }),
          fmt::format("2D images of {}", format.name));
}

/// The top left part of an image.
struct Area {
  std::size_t columns = 0;
  std::size_t strips = 0;
};

Area whole_area(const Device& device, const Format& format) {
  const auto limit = [&](cl_device_info name) {
    return std::bit_floor(std::max<std::size_t>(device.query<std::size_t>(name), strip_rows));
  };
  const std::uint64_t bytes = is_cpu(device) ? bytes_past_caches(device) / 2
                                             : std::min(bytes_past_caches(device), 2048 * mebibyte);
  const auto pixels = static_cast<std::size_t>(bytes / format.pixel_bytes);
  const std::size_t columns =
      std::min(std::size_t{1} << (std::bit_width(pixels) / 2), limit(CL_DEVICE_IMAGE2D_MAX_WIDTH));
  return {columns, std::min(pixels / columns, limit(CL_DEVICE_IMAGE2D_MAX_HEIGHT)) / strip_rows};
}

class Strips {
 public:
  Strips(Device& device, const Format& format)
      : device_(device),
        format_(format),
        whole_(whole_area(device, format)),
        program_(device.cached_program(
            fmt::format("{}#define STRIP_ROWS {}\n#define LEDGER_ENTRIES {}u\n{}", scramble_source,
                        strip_rows, Ledger::shared_entries, embedded::images_cl))),
        stopwatch_(device),
        ledger_(device, stopwatch_.queue(), Ledger::shared_entries) {
    for (std::size_t i = 0; i < format.channels; ++i) weights_.at(i) = 1U << (7 * i);
  }

  Buffer make_image() {
    return Buffer(device_.api(), device_.api().clCreateImage2D(
                                     device_.context(), CL_MEM_READ_WRITE, in(format_.id),
                                     whole_.columns, whole_.strips * strip_rows, 0, nullptr));
  }

  /// The rate of `run` on as much of an image as fits the time; it moves each byte `passes` times.
  Measurement measure(double passes, const std::function<Timing(Area)>& run) const {
    const auto run_items = [&](std::uint64_t size) {
      const auto items = static_cast<std::size_t>(size);
      const std::size_t columns = std::min(items, whole_.columns);
      return run({columns, items / columns});
    };
    const std::uint64_t strip_bytes = strip_rows * format_.pixel_bytes;
    return measure_rate({.run = run_items,
                         .least = 128,
                         .most = whole_.columns * whole_.strips,
                         .seconds = longest_run_seconds / 2,
                         .amount = passes * static_cast<double>(strip_bytes),
                         .unit = "B/s",
                         .footprint = strip_bytes},
                        figure_effort(device_.level()));
  }

  /// Writes pixels that no image has held before.
  Timing write(const Buffer& image, Area area) {
    stamp_ = static_cast<cl_uint>(device_.random().next());
    const Kernel kernel = program_->kernel("write_strips");
    kernel.set_arguments(image, 1 / format_.per_unit, stamp_);
    return launch(kernel, area);
  }

  /// Fails unless the pixels are those written last.
  Timing read(const Buffer& image, Area area) {
    const Kernel kernel = program_->kernel("read_strips");
    kernel.set_arguments(image, format_.per_unit, weights_, ledger_);
    const Timing timing = launch(kernel, area);
    ledger_.expect_total(
        fmt::format("the weighed sum of {} x {} pixels", area.columns, area.strips * strip_rows),
        weighed_sum(area));
    return timing;
  }

  Timing copy(const Buffer& from, const Buffer& to, Area area) {
    const std::array<std::size_t, 3> origin{};
    const std::array<std::size_t, 3> region{area.columns, area.strips * strip_rows, 1};
    return stopwatch_.time(1, [&](std::size_t, Parameter<cl_event*> done) {
      device_.api().clEnqueueCopyImage(stopwatch_.queue(), from, to, in(origin), in(origin),
                                       in(region), 0, nullptr, done);
    });
  }

 private:
  Timing launch(const Kernel& kernel, Area area) {
    const std::size_t group =
        allowed_group(device_, kernel, std::min<std::size_t>(area.columns, 128));
    return stopwatch_.time_launches(kernel, {{area.columns, area.strips}, {group, 1}});
  }

  cl_uint weighed_terms(cl_uint index) const {
    cl_uint sum = 0;
    for (std::size_t i = 0; i < weights_.size(); ++i) {
      sum += weights_[i] * ((scramble(index) >> (8 * i)) & 63U);
    }
    return sum;
  }

  cl_uint weighed_sum(Area area) const {
    const auto strips = static_cast<cl_uint>(area.strips);
    cl_uint column = 0;  // What every column holds besides its own term.
    for (const cl_uint weight : weights_)
      column += strips * weight * (strip_rows * (strip_rows - 1) / 2);
    for (cl_uint strip = 0; strip < strips; ++strip)
      column += strip_rows * weighed_terms(strip + stamp_);
    cl_uint sum = 0;
    for (cl_uint x = 0; x < area.columns; ++x) {
      sum += (column + strips * strip_rows * weighed_terms(x)) * (scramble(x) | 1U);
    }
    return sum;
  }

  Device& device_;
  const Format& format_;
  Area whole_;
  std::shared_ptr<const Program> program_;
  Stopwatch stopwatch_;
  Ledger ledger_;
  std::array<cl_uint, 4> weights_{};
  cl_uint stamp_ = 0;
};

Measurement measure_reads(Strips& strips) {
  const Buffer image = strips.make_image();
  std::size_t written = 0;
  return strips.measure(1, [&](Area area) {
    if (written < area.columns * area.strips) strips.write(image, area);
    written = area.columns * area.strips;
    return strips.read(image, area);
  });
}

Measurement measure_writes(Strips& strips) {
  const Buffer image = strips.make_image();
  return strips.measure(1, [&](Area area) {
    const Timing timing = strips.write(image, area);
    strips.read(image, area);
    return timing;
  });
}

Measurement measure_copies(Strips& strips) {
  const Buffer source = strips.make_image();
  const Buffer target = strips.make_image();
  return strips.measure(2, [&](Area area) {
    strips.write(source, area);
    const Timing timing = strips.copy(source, target, area);
    strips.read(target, area);
    return timing;
  });
}

void add_images(Registry& registry, std::string_view operation, const Format& format,
                Measurement (*measure)(Strips&)) {
  add_benchmark(
      registry, fmt::format("images/{}/{}", operation, format.name),
      [&format, measure](Device& device) {
        Strips strips(device, format);
        return measure(strips);
      },
      [&format](Device& device) { require_format(device, format); });
}

void declare(Registry& registry) {
  for (const Format& format : formats) add_images(registry, "read", format, measure_reads);
  for (const Format& format : formats) add_images(registry, "write", format, measure_writes);
  add_images(registry, "copy", formats[2], measure_copies);
}

const Registration registration(declare);

}  // namespace
}  // namespace clvet::opencl::bench
