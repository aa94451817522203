// compiler/…: the time from a small program's source to its first result. It includes the first
// launch, because some drivers leave most of the compiling until then.
#include <random>

#include "suites/opencl/bench/benchmark.hpp"
#include "suites/opencl/bench/ledger.hpp"
#include "suites/opencl/bench/scramble.hpp"

namespace clvet::opencl::bench {
namespace {

constexpr std::string_view source = R"(
kernel void mark(global uint* ledger) {
  const uint i = get_global_id(0);
  ledger[i] += SCRAMBLE(i + NONCE);
})";

/// Not from the run's seed: a driver's cache outlasts the run, and must not have seen the source.
cl_uint unseen_nonce() { return std::random_device()(); }

Timing build_and_run(Device& device, cl_uint nonce) {
  constexpr std::size_t items = 64;
  Ledger ledger(device, device.queue(), items);
  const HostTimer timer;
  const Program program =
      device.build(fmt::format("{}#define NONCE {}u\n{}", scramble_source, nonce, source));
  const Kernel kernel = program.kernel("mark");
  kernel.set_arguments(ledger);
  device.queue().launch(kernel, {.global = {items}});
  ledger.expect_each("the new program's results", items,
                     [nonce](std::size_t i) { return scramble(static_cast<cl_uint>(i) + nonce); });
  return {timer.seconds()};
}

Measurement measure_builds(Device& device, cl_uint (*nonce)()) {
  // The first build in a process also loads the compiler.
  build_and_run(device, 0);
  return sample([&] { return build_and_run(device, nonce()); }, point_effort(device.level()));
}

void declare(Registry& registry) {
  add_benchmark(registry, "compiler/cold",
                [](Device& device) { return measure_builds(device, unseen_nonce); });
  add_benchmark(registry, "compiler/warm",
                [](Device& device) { return measure_builds(device, [] { return cl_uint{0}; }); });
}

const Registration registration(declare);

}  // namespace
}  // namespace clvet::opencl::bench
