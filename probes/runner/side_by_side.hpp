// Runs work on several threads, each of which mostly waits for a probe.
#pragma once

#include <cstddef>
#include <functional>

namespace clvet {

/// Calls `work` with each index below `count`, on at most `threads` threads. An interrupt ends
/// them quietly; the first other exception is thrown again once all have ended.
void side_by_side(std::size_t count, std::size_t threads,
                  const std::function<void(std::size_t)>& work);

}  // namespace clvet
