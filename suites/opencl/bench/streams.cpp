#include "suites/opencl/bench/streams.hpp"

#include <algorithm>
#include <utility>

#include "suites/measure/scramble.hpp"
#include "suites/opencl/bench/streams.cl.hpp"

namespace clvet::opencl::bench {
namespace {

using methods::scramble;

constexpr cl_uint tile_words = 1024;
constexpr std::size_t tile_bytes = tile_words * sizeof(cl_uint);

/// A GPU's millions of work-items share a small ledger, which stays in its cache. A CPU's few each
/// get an entry, and need no atomics, on which the compiler of Clover 22.3 aborts.
std::size_t ledger_entries(const Device& device) {
  constexpr std::uint64_t least_bytes_an_item = 2 * kibibyte;
  if (!is_cpu(device)) return Ledger::shared_entries;
  return static_cast<std::size_t>(bytes_past_caches(device) / least_bytes_an_item);
}

std::string prelude(const Device& device) {
  return fmt::format(
      "{}#define TILE_WORDS {}u\n#define LEDGER_ENTRIES {}u\n#define ADD_TO(entry, sum) {}\n",
      methods::scramble_source, tile_words, ledger_entries(device),
      is_cpu(device) ? "*(entry) += sum" : "atomic_add(entry, sum)");
}

Knob stretch_knob(const Device& device) {
  if (is_cpu(device)) return {"bytes-a-group", {256 * kibibyte}};
  return {"bytes-a-group", {64 * kibibyte, 16 * kibibyte, 256 * kibibyte}};
}

std::vector<cl_uint> pattern_tile(cl_uint tile, cl_uint stamp) {
  std::vector<cl_uint> words(tile_words);
  for (cl_uint i = 0; i < tile_words; ++i) words[i] = scramble(i) + scramble(tile + stamp);
  return words;
}

cl_uint pattern_sum(std::uint64_t bytes, cl_uint stamp) {
  const auto tiles = static_cast<cl_uint>(bytes / tile_bytes);
  cl_uint sum = 0;
  for (cl_uint i = 0; i < tile_words; ++i) sum += tiles * scramble(i);
  for (cl_uint tile = 0; tile < tiles; ++tile) sum += tile_words * scramble(tile + stamp);
  return sum;
}

std::uint64_t bytes_a_step(const Shape& shape) {
  return std::uint64_t{shape.group} * shape.chains * shape.width * sizeof(cl_uint);
}

}  // namespace

Streams::Streams(Device& device)
    : device_(device),
      most_bytes_(bytes_past_caches(device)),
      variants_(device, prelude(device), embedded::streams_cl, memory_widths(device), {4, 1}),
      stopwatch_(device),
      ledger_(device, stopwatch_.queue(), ledger_entries(device)) {}

PatternedBuffer Streams::make_buffer() {
  return {device_.make_buffer(CL_MEM_READ_WRITE, static_cast<std::size_t>(most_bytes_))};
}

std::vector<Knob> Streams::knobs() const {
  std::vector<Knob> knobs = variants_.knobs();
  knobs.push_back(stretch_knob(device_));
  return knobs;
}

Walk Streams::best_guess() const {
  return {variants_.best_guess(), stretch_knob(device_).values.front()};
}

Walk Streams::walk_of(std::string_view kernel, const Choice& choice) const {
  Shape shape = Variants::shape_of(choice);
  variants_.kernel(kernel, shape);
  return {shape, std::max<std::uint64_t>(choice.at("bytes-a-group"), bytes_a_step(shape))};
}

Workload Streams::workload(double passes, std::function<Timing(std::uint64_t)> run) const {
  return {.run = std::move(run),
          .least = least_bytes,
          .most = most_bytes_,
          .seconds = long_run_seconds(device_),
          .amount = passes,
          .unit = "B/s",
          .footprint = 1};
}

template <typename... Arguments>
Timing Streams::launch(std::string_view name, std::uint64_t bytes, Walk walk,
                       const Arguments&... arguments) {
  const Kernel kernel = variants_.kernel(name, walk.shape);
  const auto steps = static_cast<cl_uint>(walk.bytes_a_group / bytes_a_step(walk.shape));
  const auto groups = static_cast<std::size_t>(bytes / walk.bytes_a_group);
  kernel.set_arguments(arguments..., steps);
  return stopwatch_.time_launches(kernel, {{groups * walk.shape.group}, {walk.shape.group}});
}

Timing Streams::write(PatternedBuffer& target, std::uint64_t bytes, Walk walk) {
  target.bytes = bytes;
  target.stamp = static_cast<cl_uint>(device_.random().next());
  return launch("write", bytes, walk, target.buffer, target.stamp);
}

Timing Streams::read(const PatternedBuffer& source, std::uint64_t bytes, std::uint64_t working_set,
                     Walk walk) {
  const auto mask = static_cast<cl_uint>(working_set / (walk.shape.width * sizeof(cl_uint)) - 1);
  const Timing timing = launch("read", bytes, walk, source.buffer, mask, ledger_);
  ledger_.expect_total(
      fmt::format("the sum of the {} bytes that a kernel read", bytes),
      static_cast<cl_uint>(bytes / working_set) * pattern_sum(working_set, source.stamp) +
          pattern_sum(bytes % working_set, source.stamp));
  return timing;
}

Timing Streams::copy(const PatternedBuffer& source, const Buffer& target, Walk walk) {
  return launch("copy", source.bytes, walk, source.buffer, target);
}

Timing Streams::expect_pattern(std::string_view what, const Buffer& buffer,
                               const PatternedBuffer& model) {
  const Timing timing =
      launch("count_right", model.bytes, best_guess(), buffer, model.stamp, ledger_);
  ledger_.expect_total(fmt::format("the number of right words in {}", what),
                       static_cast<cl_uint>(model.bytes / sizeof(cl_uint)));
  // The device could get the pattern wrong both times in the same way.
  const auto tile = static_cast<cl_uint>(device_.random().below(model.bytes / tile_bytes));
  expect_same_values(fmt::format("{}, from byte {}", what, tile * tile_bytes),
                     stopwatch_.queue().read<cl_uint>(buffer, tile_words, tile * tile_bytes),
                     pattern_tile(tile, model.stamp));
  return timing;
}

}  // namespace clvet::opencl::bench
