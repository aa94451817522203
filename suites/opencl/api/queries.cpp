#include "suites/opencl/api/queries.hpp"

#include <algorithm>
#include <cstring>

#include "suites/opencl/api/misuse.hpp"

namespace clvet::opencl::host_api {
namespace {

using std::size_t;

constexpr std::uint8_t poison = 0xa5;
constexpr std::uint8_t other_poison = 0x5a;
/// Enough to absorb the whole of an answer that is longer than the driver said.
constexpr size_t band = 4096;
constexpr std::string_view any_query = "clGet";
constexpr size_t unset = ~size_t{0};

size_t size_of(const Ask& ask, const Query& query) {
  size_t size = unset;
  expect_returned(fmt::format("asking for the size of {}", query.name),
                  ask(query.id, 0, nullptr, out(size)), CL_SUCCESS);
  expect(size != unset, "asking for the size of {} left it unset", query.name);
  expect(size <= largest_answer, "{} has an impossible {} bytes", query.name, size);
  if (query.shape.form == Shape::scalar || query.shape.form == Shape::boolean) {
    expect_equal(fmt::format("the size of {}", query.name), size, query.shape.size);
  }
  return size;
}

void expect_band_intact(const Bytes& memory, size_t room) {
  expect_same_bytes(fmt::format("the memory after the {} bytes of room", room),
                    std::span(memory).subspan(room), Bytes(memory.size() - room, poison));
}

void expect_well_formed(const Query& query, const Bytes& answer) {
  expect(answer.size() % query.shape.size == 0, "{} has {} bytes, and its elements have {}",
         query.name, answer.size(), query.shape.size);
  if (query.shape.form == Shape::boolean) {
    cl_bool value = 0;
    std::memcpy(&value, answer.data(), sizeof value);
    expect(value <= CL_TRUE, "{} is {:#x}, which is neither CL_TRUE nor CL_FALSE", query.name,
           value);
  }
  if (query.shape.form == Shape::text) {
    const auto length =
        static_cast<size_t>(std::find(answer.begin(), answer.end(), 0) - answer.begin());
    expect(length < answer.size(), "the {} bytes of {} hold no terminator", answer.size(),
           query.name);
  }
}

/// The size, the value in just that room and the value in more room all agree.
void answers(Stage& /*stage*/, const Ask& ask, const Query& query) {
  const size_t size = size_of(ask, query);
  Bytes exact(size + band, poison);
  expect_returned(fmt::format("asking for {}", query.name),
                  ask(query.id, size, out(exact), nullptr), CL_SUCCESS);
  expect_band_intact(exact, size);
  exact.resize(size);
  expect_well_formed(query, exact);

  // Another filling shows what the driver leaves unwritten.
  Bytes roomy(size + band, other_poison);
  size_t told = unset;
  expect_returned(fmt::format("asking for {} with room to spare", query.name),
                  ask(query.id, roomy.size(), out(roomy), out(told)), CL_SUCCESS);
  expect_equal("the size, asked with room to spare", told, size);
  // Names are padded with anything. Values are not compared: a clock's can change between calls.
  if (query.shape.form == Shape::text || query.shape.size > sizeof(cl_ulong)) return;
  for (size_t i = 0; i < size; ++i) {
    expect(exact[i] != poison || roomy[i] != other_poison, "byte {} of the {} of {} is not written",
           i, size, query.name);
  }
}

/// A driver that cannot answer at all fails the query's `answer` case, and no other.
size_t size_of_some_answer(const Ask& ask, const Query& query) {
  size_t size = 0;
  require(ask(query.id, 0, nullptr, out(size)) == CL_SUCCESS && size != 0 && size <= largest_answer,
          "an answer that is not empty");
  return size;
}

void ignores_room_without_place(Stage& /*stage*/, const Ask& ask, const Query& query) {
  const size_t size = size_of_some_answer(ask, query);
  const std::string what =
      fmt::format("asking for the size of {} with a NULL value and room for 1 byte", query.name);
  size_t told = unset;
  expect_returned(what, ask(query.id, 1, nullptr, out(told)), CL_SUCCESS);
  expect_equal("the size after " + what, told, size);
}

void refuses_too_little_room(Stage& stage, const Ask& ask, const Query& query) {
  const size_t size = size_of_some_answer(ask, query);
  Bytes memory(size + band, poison);
  const AllowedStatuses allowed(stage.api, any_query, {CL_INVALID_VALUE});
  expect_returned(
      fmt::format("asking for the {} bytes of {} with room for one less", size, query.name),
      ask(query.id, size - 1, out(memory), nullptr), CL_INVALID_VALUE);
  expect_band_intact(memory, size - 1);
}

}  // namespace

void Offer::require_on(const Device& device) const {
  if (!extension.empty() && device.has_extension(extension)) return;
  require(since.major_number != never, extension);
  device.require_version(since);
}

void add_queries(Registry& registry, const Subject& subject) {
  std::vector<StagedCase> cases;
  const auto add = [&](const Query& query, std::string_view aspect, auto* check) {
    cases.push_back(
        {{fmt::format("api/query/{}/{}/{}", subject.name, query.name, aspect), subject.spec,
          Level::standard, [offer = query.offer](Device& device) { offer.require_on(device); }},
         [bind = subject.bind, query, check](Stage& s) { check(s, bind(s), query); }});
  };
  for (const Query& query : subject.queries) {
    add(query, "answer", answers);
    add(query, "too-little-room", refuses_too_little_room);
    add(query, "room-without-place", ignores_room_without_place);
  }
  cases.push_back({{fmt::format("api/query/{}/unknown-name", subject.name), subject.spec},
                   [bind = subject.bind](Stage& stage) {
                     const Ask ask = bind(stage);
                     const AllowedStatuses allowed(stage.api, any_query, {CL_INVALID_VALUE});
                     expect_returned("a query of no known name",
                                     ask(no_such_name, buffer_size, out(stage.host()), nullptr),
                                     CL_INVALID_VALUE);
                   }});
  registry.add(staged_batch(std::move(cases)));
}

}  // namespace clvet::opencl::host_api
