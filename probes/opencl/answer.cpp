#include "probes/opencl/answer.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <new>

#include "suites/framework/expect.hpp"

namespace clvet::opencl {
namespace {

/// Each is a whole number of pages on any architecture.
constexpr std::size_t room_size = std::size_t{1} << 20U;
constexpr std::size_t fence_size = std::size_t{1} << 20U;

constexpr std::size_t least_band = 256;
constexpr std::size_t alignment = 64;
constexpr std::uint8_t poison = 0xa5;
constexpr std::size_t unset_size = SIZE_MAX - 1;

std::uint8_t* map_fenced_room() {
  void* start =
      mmap(nullptr, room_size + fence_size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED || mprotect(start, room_size, PROT_READ | PROT_WRITE) != 0) {
    throw std::bad_alloc();
  }
  return static_cast<std::uint8_t*>(start);
}

}  // namespace

AnswerRoom::AnswerRoom() : start_(map_fenced_room()) {}

AnswerRoom::~AnswerRoom() { munmap(start_, room_size + fence_size); }

Answer AnswerRoom::fetch(const InfoCall& call, cl_uint name) {
  std::size_t size = unset_size;
  call(name, {}, size);
  expect(size != unset_size, "the driver returned CL_SUCCESS and no size");
  expect(size <= room_size - least_band, "the driver claims an impossible {} bytes", size);
  if (size == 0) return {};

  const std::size_t offset = (room_size - least_band - size) / alignment * alignment;
  const std::span value(start_ + offset, size);
  const std::span band(start_ + offset + size, start_ + room_size);
  std::ranges::fill(value, 0);
  std::ranges::fill(band, poison);
  call(name, value, size);
  expect(std::ranges::all_of(band, [](std::uint8_t byte) { return byte == poison; }),
         "the driver wrote past the {} bytes that it asked for", value.size());
  return value.first(std::min(size, value.size()));
}

}  // namespace clvet::opencl
