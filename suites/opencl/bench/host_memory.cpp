#include "suites/opencl/bench/host_memory.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "suites/opencl/bench/benchmark.hpp"

namespace clvet::opencl::bench {
namespace {

constexpr std::size_t page = 4096;
/// A payload repeats after this prime number of bytes. So it is quick to make, and comparing with
/// it reads from a cache.
constexpr std::size_t period = 65521;

}  // namespace

HostMemory::HostMemory(Device& device, const Queue& queue, Paging paging, std::size_t size) {
  if (paging == Paging::pinned) {
    pinned_ = device.make_buffer(CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, size);
    bytes_ = mapping_.emplace(queue, pinned_, CL_MAP_READ | CL_MAP_WRITE, size).bytes();
  } else {
    // Half a page from where drivers start their buffers. A large memcpy of glibc 2.36 is four
    // times slower on AMD's processors if its target is just past its source within a page.
    pageable_ = std::make_unique_for_overwrite<std::uint8_t[]>(size + 2 * page);
    const std::size_t skew = reinterpret_cast<std::uintptr_t>(pageable_.get()) % page;
    bytes_ = {pageable_.get() + (page - skew) + page / 2, size};
  }
}

Payload::Payload(Device& device, const Queue& queue, Paging paging, std::size_t size)
    : memory_(device, queue, paging, size + margin), two_periods_(2 * period) {
  device.random().fill(two_periods_);
  std::copy_n(two_periods_.data(), period, &two_periods_[period]);
}

std::size_t Payload::advance() { return page + ++turn_ * page % margin; }

void Payload::write_window(std::span<std::uint8_t> bytes, std::size_t offset) const {
  for (std::size_t at = 0; at < bytes.size(); at += period) {
    std::copy_n(&two_periods_[offset % period], std::min(period, bytes.size() - at), &bytes[at]);
  }
}

std::span<std::uint8_t> Payload::whole() {
  if (!std::exchange(is_whole_, true)) write_window(memory_.bytes(), 0);
  return memory_.bytes();
}

std::span<std::uint8_t> Payload::borrow() {
  is_whole_ = false;
  return memory_.bytes();
}

void Payload::expect_window(std::string_view what, std::span<const std::uint8_t> got,
                            std::size_t offset) const {
  for (std::size_t at = 0; at < got.size(); at += period) {
    const std::size_t size = std::min(period, got.size() - at);
    if (std::memcmp(&got[at], &two_periods_[offset % period], size) == 0) continue;
    Bytes wanted(got.size());
    write_window(wanted, offset);
    expect_same_bytes(what, got, wanted);
  }
}

std::size_t Depot::most_bytes(Paging paging) const {
  const std::uint64_t cache = device_.query<cl_ulong>(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
  // A CPU's transfer is a memcpy, which glibc makes past the caches only when it is very large.
  const bool is_large =
      device_.level() == Level::full || (is_cpu(device_) && paging == Paging::pageable);
  const std::uint64_t wanted =
      is_large ? 256 * mebibyte : 2 * std::clamp(cache, 32 * mebibyte, 128 * mebibyte);
  // Half of what the device affords, since a payload is a little longer than its windows.
  return static_cast<std::size_t>(affordable_bytes(device_, 2 * wanted) / 2);
}

Paging Depot::quickest_paging() const {
  return shares_host_memory(device_) ? Paging::pageable : Paging::pinned;
}

Payload& Depot::payload(Paging paging) {
  return payloads_.try_emplace(paging, device_, queue(), paging, most_bytes(paging)).first->second;
}

const Buffer& Depot::buffer() {
  if (buffer_.get() == nullptr) {
    buffer_ =
        device_.make_buffer(CL_MEM_READ_WRITE, most_bytes(Paging::pageable) + Payload::margin);
  }
  return buffer_;
}

void Depot::expect_in(std::string_view what, cl_mem buffer, Paging paging, std::size_t offset,
                      std::size_t size) {
  if (!read_back_) {
    // In parts that a cache holds.
    read_back_.emplace(device_, queue(), quickest_paging(),
                       std::min<std::size_t>(4 * mebibyte, most_bytes(paging)));
  }
  const std::span<std::uint8_t> part = read_back_->bytes();
  for (std::size_t at = 0; at < size; at += part.size()) {
    const auto got = part.first(std::min(part.size(), size - at));
    queue().api().clEnqueueReadBuffer(queue(), buffer, CL_TRUE, at, got.size(), out(got), 0,
                                      nullptr, nullptr);
    payload(paging).expect_window(fmt::format("{}, from byte {}", what, at), got, offset + at);
  }
}

std::size_t Depot::largest_transfer(Paging paging, const std::function<Timing(std::size_t)>& run) {
  // A CPU makes every kind of transfer with the same copy.
  if (is_cpu(device_) && fitted_bytes_ >= most_bytes(paging)) return most_bytes(paging);
  fitted_bytes_ = static_cast<std::size_t>(fitting_size({.run = run,
                                                         .least = least_bytes,
                                                         .most = most_bytes(paging),
                                                         .seconds = long_run_seconds(device_)}));
  return fitted_bytes_;
}

Measurement Depot::measure_curve(
    Paging paging, std::size_t largest,
    const std::function<Measurement(std::size_t, const Effort&)>& at) const {
  const Level level = device_.level();
  Measurement rate = clvet::measure_curve(sweep_sizes(least_bytes, largest, level), at, level);
  note_footprint(rate, largest, most_bytes(paging));
  return rate;
}

}  // namespace clvet::opencl::bench
