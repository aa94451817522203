#include "suites/measure/compile_time.hpp"

#include <fmt/core.h>

#include <random>

#include "suites/measure/scramble.hpp"

namespace clvet::methods {

Measurement measure_builds(const std::function<Timing(const std::string& macros)>& build_and_launch,
                           Ledger& ledger, bool cold, Level level) {
  const auto run = [&](std::uint32_t nonce) {
    const Timing timing =
        build_and_launch(fmt::format("{}#define NONCE {}u\n", scramble_source, nonce));
    ledger.expect_each("the new program's results", marked_entries, [nonce](std::size_t i) {
      return scramble(static_cast<std::uint32_t>(i) + nonce);
    });
    return timing;
  };
  // The first build in a process also loads the compiler.
  run(0);
  // Not from the run's seed: a driver's cache outlasts the run, and must not have seen the source.
  return sample([&] { return run(cold ? std::random_device()() : 0); }, point_effort(level));
}

}  // namespace clvet::methods
