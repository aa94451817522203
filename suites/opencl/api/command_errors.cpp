// Misuses of the commands that go into a queue. Each spoils one operand of a valid command, and
// applies to every command that has such an operand.
#include <limits>

#include "suites/opencl/api/hold.hpp"
#include "suites/opencl/api/misuse.hpp"

namespace clvet::opencl::host_api::command_errors_cases {
namespace {

using std::size_t;
/// Passed as NULL when empty.
using Sizes = std::vector<size_t>;

/// What a command reads or writes.
enum Kind : unsigned {
  nothing = 1U << 0U,
  range = 1U << 1U,
  rectangle = 1U << 2U,
  image = 1U << 3U,
  host = 1U << 4U,
  host_rectangle = 1U << 5U,
  pattern = 1U << 6U,
  mapping = 1U << 7U,
  whole_buffer = 1U << 8U,
  svm = 1U << 9U,
};
constexpr unsigned buffers = range | rectangle;
constexpr unsigned objects = buffers | image | whole_buffer;
constexpr unsigned rectangles = rectangle | host_rectangle;
constexpr unsigned hosts = host | host_rectangle;
constexpr unsigned anything = ~0U;

struct Side {
  Kind kind = nothing;
  cl_mem memory = nullptr;
  std::span<std::uint8_t> bytes;
  size_t offset = 0;
  Sizes origin{0, 0, 0};
  size_t row = 0;
  size_t slice = 0;
};

struct Operands {
  Stage& stage;
  Api& api;
  cl_command_queue queue;
  Side from;
  Side to;
  size_t size = 64;
  Sizes region{4, 4, 1};
  size_t pattern_size = 4;
  cl_map_flags map_flags = CL_MAP_READ;
  Sizes pitch_room{0};
  Sizes slice_room{0};
  cl_bool blocking = CL_TRUE;
  cl_uint waits = 0;
  std::vector<cl_event> list;
  Parameter<cl_event*> event = nullptr;
};

void fill_in(Stage& stage, Side& side, Kind kind) {
  side.kind = kind;
  if ((kind & (buffers | whole_buffer)) != 0) side.memory = stage.buffer();
  if (kind == image) side.memory = stage.image();
  if ((kind & (hosts | pattern)) != 0) side.bytes = stage.host();
  if (kind == svm) side.bytes = stage.svm();
  if ((kind & rectangles) != 0) {
    side.row = 16;
    side.slice = 128;
  }
}

cl_int mapped(Operands& o, const Attempt<void*>& attempt) {
  if (attempt.status == CL_SUCCESS) o.stage.keep_mapping(o.from.memory, attempt.made);
  return refusal(attempt);
}

cl_int unmap(Operands& o) {
  cl_mem memory = o.from.memory != nullptr ? o.from.memory : o.stage.buffer();
  auto* start = static_cast<std::uint8_t*>(o.api.clEnqueueMapBuffer(
      o.queue, memory, CL_TRUE, CL_MAP_READ, 0, o.size, 0, nullptr, nullptr));
  const cl_int status = o.api.clEnqueueUnmapMemObject.status(
      o.queue, o.from.memory, shared(start[o.from.offset]), o.waits, in(o.list), nullptr);
  if (status != CL_SUCCESS) o.stage.keep_mapping(memory, start);
  return status;
}

void CL_CALLBACK do_nothing(void* /*arguments*/) {}

struct Enqueue {
  std::string_view name;
  Kind from;
  Kind to;
  cl_int (*issue)(Operands&);
};

// clang-format off
#define CLVET_ENQUEUE(function, from, to, ...) #function, from, to, [](Operands& o) { \
  return o.api.function.status(o.queue, __VA_ARGS__, o.waits, in(o.list), o.event); }

constexpr auto commands = std::to_array<Enqueue>({
    {CLVET_ENQUEUE(clEnqueueReadBuffer, range, host,
                   o.from.memory, o.blocking, o.from.offset, o.size, out(o.to.bytes))},
    {CLVET_ENQUEUE(clEnqueueWriteBuffer, host, range,
                   o.to.memory, o.blocking, o.to.offset, o.size, in(o.from.bytes))},
    {CLVET_ENQUEUE(clEnqueueCopyBuffer, range, range,
                   o.from.memory, o.to.memory, o.from.offset, o.to.offset, o.size)},
    {CLVET_ENQUEUE(clEnqueueFillBuffer, pattern, range,
                   o.to.memory, in(o.from.bytes), o.pattern_size, o.to.offset, o.size)},
    {CLVET_ENQUEUE(clEnqueueReadBufferRect, rectangle, host_rectangle,
                   o.from.memory, o.blocking, in(o.from.origin), in(o.to.origin), in(o.region),
                   o.from.row, o.from.slice, o.to.row, o.to.slice, out(o.to.bytes))},
    {CLVET_ENQUEUE(clEnqueueWriteBufferRect, host_rectangle, rectangle,
                   o.to.memory, o.blocking, in(o.to.origin), in(o.from.origin), in(o.region),
                   o.to.row, o.to.slice, o.from.row, o.from.slice, in(o.from.bytes))},
    {CLVET_ENQUEUE(clEnqueueCopyBufferRect, rectangle, rectangle,
                   o.from.memory, o.to.memory, in(o.from.origin), in(o.to.origin), in(o.region),
                   o.from.row, o.from.slice, o.to.row, o.to.slice)},
    {CLVET_ENQUEUE(clEnqueueReadImage, image, host,
                   o.from.memory, o.blocking, in(o.from.origin), in(o.region), 0, o.from.slice,
                   out(o.to.bytes))},
    {CLVET_ENQUEUE(clEnqueueWriteImage, host, image,
                   o.to.memory, o.blocking, in(o.to.origin), in(o.region), 0, o.to.slice,
                   in(o.from.bytes))},
    {CLVET_ENQUEUE(clEnqueueCopyImage, image, image,
                   o.from.memory, o.to.memory, in(o.from.origin), in(o.to.origin), in(o.region))},
    {CLVET_ENQUEUE(clEnqueueFillImage, pattern, image,
                   o.to.memory, in(o.from.bytes), in(o.to.origin), in(o.region))},
    {CLVET_ENQUEUE(clEnqueueCopyImageToBuffer, image, range,
                   o.from.memory, o.to.memory, in(o.from.origin), in(o.region), o.to.offset)},
    {CLVET_ENQUEUE(clEnqueueCopyBufferToImage, range, image,
                   o.from.memory, o.to.memory, o.from.offset, in(o.to.origin), in(o.region))},
    {CLVET_ENQUEUE(clEnqueueMigrateMemObjects, whole_buffer, nothing,
                   1, in(o.from.memory), 0)},
    {CLVET_ENQUEUE(clEnqueueNDRangeKernel, nothing, nothing,
                   o.stage.ready_kernel(), 1, nullptr, in(o.size), nullptr)},
    {CLVET_ENQUEUE(clEnqueueTask, nothing, nothing, o.stage.ready_kernel())},
    {CLVET_ENQUEUE(clEnqueueSVMMemcpy, svm, svm,
                   o.blocking, shared(o.to.bytes), shared(o.from.bytes), o.size)},
    {CLVET_ENQUEUE(clEnqueueSVMMemFill, pattern, svm,
                   shared(o.to.bytes), in(o.from.bytes), o.pattern_size, o.size)},
    {"clEnqueueMapBuffer", range, mapping, [](Operands& o) {
       return mapped(o, o.api.clEnqueueMapBuffer.attempt(o.queue, o.from.memory, o.blocking,
           o.map_flags, o.from.offset, o.size, o.waits, in(o.list), o.event)); }},
    {"clEnqueueMapImage", image, mapping, [](Operands& o) {
       return mapped(o, o.api.clEnqueueMapImage.attempt(o.queue, o.from.memory, o.blocking,
           o.map_flags, in(o.from.origin), in(o.region), out(o.pitch_room), out(o.slice_room),
           o.waits, in(o.list), o.event)); }},
    {"clEnqueueUnmapMemObject", whole_buffer, mapping, unmap},
    {"clEnqueueNativeKernel", nothing, nothing, [](Operands& o) {
       const auto abilities = o.stage.device.query<cl_bitfield>(CL_DEVICE_EXECUTION_CAPABILITIES);
       require((abilities & CL_EXEC_NATIVE_KERNEL) != 0, "CL_EXEC_NATIVE_KERNEL");
       return o.api.clEnqueueNativeKernel.status(o.queue, do_nothing, in(o.size), sizeof o.size, 0,
           nullptr, nullptr, o.waits, in(o.list), o.event); }},
    {"clEnqueueMarkerWithWaitList", nothing, nothing, [](Operands& o) {
       return o.api.clEnqueueMarkerWithWaitList.status(o.queue, o.waits, in(o.list), o.event); }},
    {"clEnqueueBarrierWithWaitList", nothing, nothing, [](Operands& o) {
       return o.api.clEnqueueBarrierWithWaitList.status(o.queue, o.waits, in(o.list), o.event); }},
});
#undef CLVET_ENQUEUE
// clang-format on

void remake(Stage& stage, Side& side, cl_mem_flags flags = 0) {
  side.memory =
      side.kind == image ? stage.image(CL_MEM_OBJECT_IMAGE2D, flags) : stage.buffer(flags);
}

void wait_for(Operands& o, std::vector<cl_event> list) {
  o.waits = static_cast<cl_uint>(list.size());
  o.list = std::move(list);
}

void map_for(Operands& o, cl_map_flags asked, cl_mem_flags allowed) {
  o.map_flags = asked;
  remake(o.stage, o.from, allowed);
}

void go_past_depth(Operands& o, Side& side, cl_mem_object_type type) {
  side.memory = o.stage.image(type);
  side.origin[2] = image_side / 2;
}

/// What the command could touch, if a driver ran it unchecked.
enum Reach : std::uint8_t {
  inside,    ///< Only its operands, or a sub-buffer's parent.
  beside,    ///< Also a few bytes after a buffer.
  around,    ///< Bytes just before a buffer, or far after it where the driver's sums are narrower.
  anywhere,  ///< Nothing can be put around an image, a null pointer or another context's memory.
};

/// It is committed on each side of a kind in `here`, if the other side's is in `there`.
struct Spoiler {
  std::string_view name;
  Reach reach;
  unsigned here;
  unsigned there;
  Errors errors;
  /// `{}` stands for "source" or "target".
  std::string_view condition;
  void (*spoil)(Operands&, Side&);
  Versions versions;
};

constexpr size_t huge = std::numeric_limits<size_t>::max();
/// Before 3.1, a read or a write refuses only a slice pitch that is both short and ragged.
constexpr Versions slice_pitches = Versions().unclear_before({3, 1});

// clang-format off
#define CLVET_DO(...) []([[maybe_unused]] Operands& o, [[maybe_unused]] Side& side) { __VA_ARGS__; }

/// Named `source-NAME` and `target-NAME`.
constexpr auto of_either_side = std::to_array<Spoiler>({
    {"null", anywhere, objects, anything, CL_INVALID_MEM_OBJECT, "the {} object is NULL",
     CLVET_DO(side.memory = nullptr)},
    {"null", anywhere, hosts | pattern | svm, anything, bad_value, "the pointer to the {} is NULL",
     CLVET_DO(side.bytes = {})},
    {"foreign", anywhere, objects & ~whole_buffer, anything, CL_INVALID_CONTEXT,
     "the {} is of another context than the queue", CLVET_DO(remake(o.stage.foreign(), side))},
    {"foreign", anywhere, whole_buffer, nothing, CL_INVALID_CONTEXT,
     "the object is of another context than the queue", CLVET_DO(remake(o.stage.foreign(), side))},
    {"is-image", anywhere, buffers, anything, wrong_kind, "the {} is an image, not a buffer",
     CLVET_DO(side.memory = o.stage.image())},
    {"is-buffer", anywhere, image, anything, wrong_kind, "the {} is a buffer, not an image",
     CLVET_DO(side.memory = o.stage.buffer())},
    {"past-end", beside, range, anything, bad_value, "the range ends past the {} buffer",
     CLVET_DO(side.offset = buffer_size - o.size + 4)},
    {"past-sub-buffer", inside, range, anything, bad_value,
     "the range ends past the {} sub-buffer, though inside its parent",
     CLVET_DO(side.memory = o.stage.sub_buffer(side.memory), side.offset = buffer_size / 2 - 4)},
    {"offset-wraps", around, range, anything, bad_value,
     "the offset in the {} is so large that adding the size overflows",
     CLVET_DO(side.offset = huge - 15)},
    {"null-origin", anywhere, rectangles | image, anything, bad_value,
     "the origin in the {} is NULL", CLVET_DO(side.origin.clear()), listed_in_3},
    // The region spans 180 bytes, so its last one is the first past the buffer.
    {"past-end", beside, rectangle, anything, bad_value,
     "the rectangle ends one byte past the {} buffer", CLVET_DO(side.origin = {13, 4, 6})},
    {"short-row-pitch", inside, rectangles, anything, bad_value,
     "the {}'s row pitch is less than the region's width", CLVET_DO(side.row = 2)},
    {"short-slice-pitch", inside, rectangles, anything, bad_value,
     "the {}'s slice pitch is less than the region's rows take", CLVET_DO(side.slice = 48),
     slice_pitches},
    {"ragged-slice-pitch", inside, rectangles, anything, bad_value,
     "the {}'s slice pitch is no multiple of its row pitch", CLVET_DO(side.slice = 72),
     slice_pitches},
    {"past-width", anywhere, image, anything, bad_value,
     "the region ends past the {} image's width", CLVET_DO(side.origin[0] = 5)},
    {"past-height", anywhere, image, anything, bad_value,
     "the region ends past the {} image's height", CLVET_DO(side.origin[1] = 5)},
    {"2d-with-third-coordinate", anywhere, image, anything, bad_value,
     "the origin in a 2D {} has a third coordinate", CLVET_DO(side.origin[2] = 1)},
    {"past-depth", anywhere, image, anything, bad_value,
     "the region ends past the {} image's depth",
     CLVET_DO(go_past_depth(o, side, CL_MEM_OBJECT_IMAGE3D))},
    {"past-layers", anywhere, image, anything, bad_value,
     "the region ends past the {} array's last layer",
     CLVET_DO(go_past_depth(o, side, CL_MEM_OBJECT_IMAGE2D_ARRAY))},
    {"2d-with-slice-pitch", inside, image, host, bad_value,
     "the {} is a 2D image and the slice pitch is not 0", CLVET_DO(side.slice = 256), listed_in_3},
    {"no-host-access", inside, buffers | image, hosts | mapping, CL_INVALID_OPERATION,
     "the {} has CL_MEM_HOST_NO_ACCESS", CLVET_DO(remake(o.stage, side, CL_MEM_HOST_NO_ACCESS)),
     {1, 2}},
    {"opposite-host-access", inside, buffers | image, hosts | mapping, CL_INVALID_OPERATION,
     "the {} allows the host only the opposite access",
     CLVET_DO(remake(o.stage, side,
                     &side == &o.from ? CL_MEM_HOST_WRITE_ONLY : CL_MEM_HOST_READ_ONLY)), {1, 2}},
});

/// Here `here` is the source and `there` the target.
constexpr auto of_the_command = std::to_array<Spoiler>({
    // The control: without it, a driver that refuses everything would pass most of the others.
    {"none", inside, anything, anything, CL_SUCCESS, "its arguments are valid", CLVET_DO()},
    {"wait-list-null", inside, anything, anything, CL_INVALID_EVENT_WAIT_LIST,
     "events are counted and their list is NULL", CLVET_DO(o.waits = 1)},
    {"wait-list-uncounted", inside, anything, anything, CL_INVALID_EVENT_WAIT_LIST,
     "there is a wait list and its count is 0", CLVET_DO(o.list = {o.stage.user_event()})},
    {"wait-list-null-event", inside, anything, anything, CL_INVALID_EVENT_WAIT_LIST,
     "an event of the wait list is NULL", CLVET_DO(wait_for(o, {o.stage.user_event(), nullptr}))},
    {"wait-list-foreign-event", inside, anything, anything, CL_INVALID_CONTEXT,
     "an event of the wait list is of another context",
     CLVET_DO(wait_for(o, {o.stage.user_event(), o.stage.foreign().user_event()}))},
    {"null-region", anywhere, rectangles | image, anything, bad_value, "the region is NULL",
     CLVET_DO(o.region.clear()), listed_in_3},
    {"null-region", anywhere, host | pattern | range, image, bad_value, "the region is NULL",
     CLVET_DO(o.region.clear()), listed_in_3},
    {"zero-width", anywhere, rectangles | image, anything, bad_value, "the region's width is 0",
     CLVET_DO(o.region[0] = 0), {1, 2}},
    {"zero-width", anywhere, host | pattern | range, image, bad_value, "the region's width is 0",
     CLVET_DO(o.region[0] = 0), {1, 2}},
    {"zero-height", anywhere, rectangles, anything, bad_value, "the region's height is 0",
     CLVET_DO(o.region[1] = 0), {1, 2}},
    {"zero-depth", anywhere, rectangles, anything, bad_value, "the region's depth is 0",
     CLVET_DO(o.region[2] = 0), {1, 2}},
    {"2d-with-depth", anywhere, image, anything, bad_value,
     "the region of a 2D image has a depth of 2", CLVET_DO(o.region[2] = 2)},
    {"2d-with-depth", anywhere, host | pattern | range, image, bad_value,
     "the region of a 2D image has a depth of 2", CLVET_DO(o.region[2] = 2)},
    {"overlap-forward", inside, range, range, CL_MEM_COPY_OVERLAP,
     "the target starts at the source's last byte",
     CLVET_DO(o.to = o.from, o.to.offset = o.size - 1)},
    {"overlap-backward", inside, range, range, CL_MEM_COPY_OVERLAP,
     "the source starts at the target's last byte",
     CLVET_DO(o.to = o.from, o.from.offset = o.size - 1)},
    {"overlap-of-sub-buffers", inside, range, range, CL_MEM_COPY_OVERLAP,
     "the ranges overlap, in two sub-buffers of one buffer",
     CLVET_DO(o.to.memory = o.stage.sub_buffer(side.memory),
              side.memory = o.stage.sub_buffer(side.memory)), {1, 2}},
    {"overlap", inside, rectangle, rectangle, CL_MEM_COPY_OVERLAP,
     "the regions overlap, in one buffer", CLVET_DO(o.to = o.from, o.to.origin = {3, 3, 1})},
    {"overlap", inside, image, image, CL_MEM_COPY_OVERLAP, "the regions overlap, in one image",
     CLVET_DO(o.to = o.from, o.to.origin = {3, 3, 0})},
    {"overlap", inside, svm, svm, CL_MEM_COPY_OVERLAP, "the ranges overlap",
     CLVET_DO(o.to.bytes = side.bytes.subspan(32))},
    {"two-pitches-in-one-buffer", inside, rectangle, rectangle, bad_value,
     "a copy within one buffer has two row pitches and two slice pitches",
     CLVET_DO(o.to = o.from, o.to.origin[2] = 2, o.to.row = 32, o.to.slice = 256)},
    {"formats-differ", inside, image, image, CL_IMAGE_FORMAT_MISMATCH,
     "the images' formats differ",
     CLVET_DO(side.memory = o.stage.image(CL_MEM_OBJECT_IMAGE2D, 0, {CL_RGBA, CL_UNSIGNED_INT8}))},
    {"pattern-size-zero", anywhere, pattern, range | svm, bad_value, "the pattern's size is 0",
     CLVET_DO(o.pattern_size = 0)},
    {"pattern-size-12", anywhere, pattern, range | svm, bad_value,
     "the pattern's size is no power of two", CLVET_DO(o.pattern_size = 12, o.size = 48)},
    {"pattern-size-256", anywhere, pattern, range | svm, bad_value,
     "the pattern's size is over 128", CLVET_DO(o.pattern_size = o.size = 256)},
    {"ragged-size", anywhere, pattern, range | svm, bad_value,
     "the size is no multiple of the pattern's", CLVET_DO(o.size = 62)},
    {"ragged-offset", anywhere, pattern, range, bad_value,
     "the offset is no multiple of the pattern's size", CLVET_DO(o.to.offset = 2)},
    {"ragged-offset", anywhere, pattern, svm, bad_value,
     "the pointer is not aligned to the pattern's size",
     CLVET_DO(o.to.bytes = o.to.bytes.subspan(2))},
    {"zero-size", anywhere, range, mapping, bad_value, "the size is 0", CLVET_DO(o.size = 0),
     {1, 2}},
    {"unknown-flag", inside, range | image, mapping, bad_value,
     "a bit of the flags has no meaning", CLVET_DO(o.map_flags |= no_such_flag)},
    {"invalidate-and-read", inside, range | image, mapping, bad_value,
     "the flags have both CL_MAP_READ and CL_MAP_WRITE_INVALIDATE_REGION",
     CLVET_DO(o.map_flags |= CL_MAP_WRITE_INVALIDATE_REGION), {1, 2}},
    {"write-to-host-read-only", inside, range | image, mapping, CL_INVALID_OPERATION,
     "a CL_MEM_HOST_READ_ONLY object is mapped for writing",
     CLVET_DO(map_for(o, CL_MAP_WRITE, CL_MEM_HOST_READ_ONLY)), {1, 2}},
    {"invalidate-host-read-only", inside, range | image, mapping, CL_INVALID_OPERATION,
     "a CL_MEM_HOST_READ_ONLY object is mapped to be overwritten",
     CLVET_DO(map_for(o, CL_MAP_WRITE_INVALIDATE_REGION, CL_MEM_HOST_READ_ONLY)), {1, 2}},
    {"null-row-pitch", inside, image, mapping, bad_value, "the place for the row pitch is NULL",
     CLVET_DO(o.pitch_room.clear())},
    {"null-slice-pitch", inside, image, mapping, bad_value,
     "the place for a 3D image's slice pitch is NULL",
     CLVET_DO(side.memory = o.stage.image(CL_MEM_OBJECT_IMAGE3D), o.slice_room.clear())},
    {"not-mapped", inside, whole_buffer, mapping, bad_value,
     "no map of the object returned the pointer", CLVET_DO(side.offset = 512)},
});
#undef CLVET_DO
// clang-format on

/// One misuse of one command.
struct Plot {
  const Enqueue& command;
  const Spoiler& spoiler;
  Side Operands::*side;
};

Operands valid_operands(Stage& stage, const Enqueue& command) {
  Operands operands{stage, stage.api, stage.queue()};
  fill_in(stage, operands.from, command.from);
  fill_in(stage, operands.to, command.to);
  if ((command.from & rectangles) != 0) operands.region[2] = 2;
  return operands;
}

HeldCommand as_held(const Enqueue& command, Operands& o) {
  return [&command, &o](const Hold& hold) {
    o.queue = hold.queue;
    o.blocking = CL_FALSE;
    o.event = hold.event;
    wait_for(o, {hold.gate});
    return command.issue(o);
  };
}

HeldCommand valid_twin(Stage& stage, const Enqueue& command) {
  return [&stage, &command](const Hold& hold) {
    Operands operands = valid_operands(stage, command);
    return as_held(command, operands)(hold);
  };
}

/// `enclosed` gives the spoiled side a buffer that has room around it.
void commit(Stage& stage, const Plot& plot, bool enclosed, bool held) {
  const Enqueue& command = plot.command;
  Operands operands = valid_operands(stage, command);
  if (enclosed) (operands.*plot.side).memory = stage.enclosed_buffer();
  plot.spoiler.spoil(operands, operands.*plot.side);
  const auto issue = [&] {
    if (!held) return command.issue(operands);
    return issue_held(stage, command.name, valid_twin(stage, command), as_held(command, operands));
  };
  expect_errors(stage, command.name, plot.spoiler.errors, issue,
                enclosed ? ", on a sub-buffer," : "");
}

void carry_out(Stage& stage, const Plot& plot) {
  const Reach reach = plot.spoiler.reach;
  // An unmap or a migration has no range: it moves one of the case's buffers, or nothing.
  if (reach == inside || plot.command.from == whole_buffer)
    return commit(stage, plot, false, false);
  // Only a driver that has refused where it could do no harm is tried on a whole buffer.
  if (reach != anywhere) commit(stage, plot, true, reach == around);
  if (reach == beside && !holds_back(stage, plot.command.name, valid_twin(stage, plot.command))) {
    return;
  }
  commit(stage, plot, false, true);
}

/// `side` is "source" or "target", or empty for a misuse of the whole command.
StagedCase case_of(const Plot& plot, std::string_view side) {
  const Spoiler& spoiler = plot.spoiler;
  const std::string condition = fmt::format(fmt::runtime(spoiler.condition), side);
  // The cases need user events.
  SpecRule rule =
      error_rule(plot.command.name, spoiler.errors, condition, spoiler.versions).since({1, 1});
  // A copy has refused either fault of a slice pitch since 1.2.
  if (spoiler.name.ends_with("slice-pitch") && plot.command.from == plot.command.to) {
    rule = rule.unclear_before({1, 2});
  }
  return {{fmt::format("api/error/{}/{}{}{}", plot.command.name, side, side.empty() ? "" : "-",
                       spoiler.name),
           rule},
          [plot](Stage& stage) { carry_out(stage, plot); }};
}

void declare(Registry& registry) {
  const auto fits = [](const Spoiler& spoiler, Kind here, Kind there) {
    return (spoiler.here & here) != 0 && (spoiler.there & there) != 0;
  };
  // A batch of their own: after another misuse's crash, a new probe would make their context again.
  std::vector<StagedCase> foreign;
  for (const Enqueue& command : commands) {
    std::vector<StagedCase> cases;
    const auto add = [&](const Spoiler& spoiler, auto side, std::string_view role) {
      (spoiler.name.find("foreign") == std::string_view::npos ? cases : foreign)
          .push_back(case_of({command, spoiler, side}, role));
    };
    for (const Spoiler& spoiler : of_the_command) {
      if (fits(spoiler, command.from, command.to)) add(spoiler, &Operands::from, "");
    }
    for (const Spoiler& spoiler : of_either_side) {
      if (fits(spoiler, command.from, command.to)) add(spoiler, &Operands::from, "source");
      if (fits(spoiler, command.to, command.from)) add(spoiler, &Operands::to, "target");
    }
    registry.add(staged_batch(std::move(cases)));
  }
  registry.add(staged_batch(std::move(foreign)));
}

const Registration registration(declare);

}  // namespace
}  // namespace clvet::opencl::host_api::command_errors_cases
