// images/…: kernels that read and write 2D images of the common formats, and the driver's copy.
//
// Each work-item has a strip of STRIP_ROWS pixels in one column. A channel holds a whole number
// below 256, which every format here keeps exactly: a term for the column, plus one for the strip,
// plus the row within the strip. A read weighs its sum by channel and by column.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "suites/framework/sampling.hpp"
#include "suites/framework/trial.hpp"
#include "suites/measure/ledger.hpp"

namespace clvet::methods {

struct PixelFormat {
  std::string_view name;
  std::uint32_t channels;
  std::uint32_t channel_bytes;  ///< 1 is a normalized integer; 2 a half; 4 a float.

  std::size_t bytes() const { return std::size_t{channels} * channel_bytes; }
  /// The whole number that a kernel's 1.0 stands for.
  float per_unit() const { return channel_bytes == 1 ? 255 : 1; }
  std::array<std::uint32_t, 4> weights() const;
};

/// The top left part of an image.
struct Area {
  static constexpr std::uint32_t strip_rows = 16;

  std::size_t columns = 0;
  std::size_t strips = 0;

  std::size_t rows() const { return strips * strip_rows; }
};

/// Two images of one size, 0 and 1, which an API makes at their first use.
class ImageStrips {
 public:
  /// SCRAMBLE, STRIP_ROWS and LEDGER_ENTRIES, for the kernels.
  static std::string macros();

  ImageStrips(const ImageStrips&) = delete;
  ImageStrips& operator=(const ImageStrips&) = delete;
  virtual ~ImageStrips() = default;

  Measurement measure_reads();
  Measurement measure_writes();
  Measurement measure_copies();

 protected:
  ImageStrips(Trial& trial, const PixelFormat& format, std::uint64_t most_bytes,
              std::size_t most_width, std::size_t most_height);

  const PixelFormat& format() const { return format_; }
  Area whole() const { return whole_; }

 private:
  virtual Timing time_write(Area area, std::uint32_t stamp) = 0;
  virtual Timing time_read(std::size_t image, Area area) = 0;
  /// From image 0 to image 1.
  virtual Timing time_copy(Area area) = 0;
  virtual Ledger& ledger() = 0;

  /// The rate of `run` on as much of an image as fits the time; it moves each byte `passes` times.
  Measurement measure(double passes, const std::function<Timing(Area)>& run) const;
  /// Gives image 0 pixels that no image has held before.
  Timing write(Area area);
  /// Fails unless the pixels are those written last.
  Timing read(std::size_t image, Area area);
  std::uint32_t weighed_sum(Area area) const;

  Trial& trial_;
  const PixelFormat& format_;
  Area whole_;
  std::uint32_t stamp_ = 0;
};

struct ImageBenchmark {
  std::string_view operation;
  PixelFormat format;
  Measurement (ImageStrips::*measure)();

  std::string name() const;
};

std::span<const ImageBenchmark> image_benchmarks();

}  // namespace clvet::methods
