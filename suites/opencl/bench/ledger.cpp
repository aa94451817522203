#include "suites/opencl/bench/ledger.hpp"

#include <numeric>
#include <utility>

namespace clvet::opencl::bench {

Ledger::Ledger(Device& device, const Queue& queue, std::size_t entries)
    : queue_(queue),
      checked_(device.random().integers<cl_uint>(entries)),
      buffer_(device.make_buffer(CL_MEM_READ_WRITE, entries * sizeof(cl_uint))) {
  queue.write(buffer_, checked_);
}

std::vector<cl_uint> Ledger::take_growth(std::size_t count) {
  std::vector<cl_uint> entries = queue_.read<cl_uint>(buffer_, count);
  for (std::size_t i = 0; i < count; ++i) entries[i] -= std::exchange(checked_[i], entries[i]);
  return entries;
}

void Ledger::expect_each(std::string_view what, std::size_t count,
                         const std::function<cl_uint(std::size_t)>& wanted) {
  std::vector<cl_uint> values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = wanted(i);
  expect_same_values(what, take_growth(count), values);
}

void Ledger::expect_total(std::string_view what, cl_uint wanted) {
  const std::vector<cl_uint> growth = take_growth(checked_.size());
  expect_equal(what, std::accumulate(growth.begin(), growth.end(), cl_uint{0}), wanted);
}

}  // namespace clvet::opencl::bench
