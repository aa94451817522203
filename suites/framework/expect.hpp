// How a case states what must hold. Each function throws Failure or Skip.
#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "suites/framework/mismatch.hpp"
#include "suites/framework/outcome.hpp"

namespace clvet {

template <typename... Arguments>
[[noreturn]] void fail(fmt::format_string<Arguments...> text, Arguments&&... arguments) {
  throw Failure(fmt::format(text, std::forward<Arguments>(arguments)...));
}

template <typename... Arguments>
void expect(bool holds, fmt::format_string<Arguments...> text, Arguments&&... arguments) {
  if (!holds) fail(text, std::forward<Arguments>(arguments)...);
}

/// Skips the case with "needs CAPABILITY" unless the device has it.
void require(bool available, std::string_view capability);

/// Fails with "WHAT is GOT, not WANTED".
template <typename T>
void expect_equal(std::string_view what, const T& got, const std::type_identity_t<T>& wanted) {
  if (got == wanted) return;
  if constexpr (std::is_pointer_v<T>) {
    fail("{} is {}, not {}", what, static_cast<const void*>(got), static_cast<const void*>(wanted));
  } else if constexpr (std::is_arithmetic_v<T>) {
    fail_on_value(fmt::format("{} is {}, not {}", what, got, wanted), bytes_at(&got), 0,
                  bytes_at(&wanted), number_of<T>);
  } else {
    fail("{} is {}, not {}", what, got, wanted);
  }
}

/// Fails with the number of bytes that differ, and the first of them.
void expect_same_bytes(std::string_view what, std::span<const std::uint8_t> got,
                       std::span<const std::uint8_t> wanted);

/// Fails with the number of values that differ, and the first of them.
template <typename T>
void expect_same_values(std::string_view what, const std::vector<T>& got,
                        const std::vector<T>& wanted) {
  expect(got.size() == wanted.size(), "{} has {} values, not {}", what, got.size(), wanted.size());
  std::size_t wrong = 0;
  std::size_t first = 0;
  for (std::size_t i = 0; i < got.size(); ++i) {
    if (got[i] != wanted[i] && wrong++ == 0) first = i;
  }
  if (wrong == 0) return;
  fail_on_value(fmt::format("{}: {} of {} values are wrong; [{}] is {}, not {}", what, wrong,
                            got.size(), first, got[first], wanted[first]),
                bytes_at(got.data(), got.size()), first * sizeof(T), bytes_at(&wanted[first]),
                number_of<T>);
}

}  // namespace clvet
