#include "suites/framework/expect.hpp"

#include <algorithm>

namespace clvet {

void require(bool available, std::string_view capability) {
  if (!available) throw Skip(fmt::format("needs {}", capability));
}

void expect_same_bytes(std::string_view what, std::span<const std::uint8_t> got,
                       std::span<const std::uint8_t> wanted) {
  expect(got.size() == wanted.size(), "{} has {} bytes, not {}", what, got.size(), wanted.size());
  if (std::equal(got.begin(), got.end(), wanted.begin())) return;
  std::size_t wrong = 0;
  std::size_t first = 0;
  for (std::size_t i = 0; i < got.size(); ++i) {
    if (got[i] != wanted[i] && wrong++ == 0) first = i;
  }
  fail_on_value(fmt::format("{}: {} of {} bytes are wrong; byte {} is {:#04x}, not {:#04x}", what,
                            wrong, got.size(), first, got[first], wanted[first]),
                got, first, wanted.subspan(first, 1));
}

}  // namespace clvet
