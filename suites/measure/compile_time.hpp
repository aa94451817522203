// compiler/…: the time from a small program's source to its first result. It includes the first
// launch, because some drivers leave most of the compiling until then.
#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "suites/framework/sampling.hpp"
#include "suites/measure/ledger.hpp"

namespace clvet::methods {

inline constexpr std::size_t marked_entries = 64;

/// `build_and_launch` puts the macros before a kernel that adds SCRAMBLE(i + NONCE) to entry i,
/// and gives the time until that has run.
Measurement measure_builds(const std::function<Timing(const std::string& macros)>& build_and_launch,
                           Ledger& ledger, bool cold, Level level);

}  // namespace clvet::methods
