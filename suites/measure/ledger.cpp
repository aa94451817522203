#include "suites/measure/ledger.hpp"

#include <numeric>
#include <utility>

#include "suites/framework/expect.hpp"

namespace clvet::methods {

Words Ledger::take_growth(std::size_t count) {
  Words entries = read(count);
  for (std::size_t i = 0; i < count; ++i) entries[i] -= std::exchange(checked_[i], entries[i]);
  return entries;
}

void Ledger::expect_each(std::string_view what, std::size_t count,
                         const std::function<std::uint32_t(std::size_t)>& wanted) {
  Words values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = wanted(i);
  expect_same_values(what, take_growth(count), values);
}

void Ledger::expect_total(std::string_view what, std::uint32_t wanted) {
  const Words growth = take_growth(checked_.size());
  expect_equal(what, std::accumulate(growth.begin(), growth.end(), std::uint32_t{0}), wanted);
}

}  // namespace clvet::methods
