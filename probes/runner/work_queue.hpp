// Deals batches to workers. Neighbouring cases share compiled programs, so a worker keeps to one
// run of them; when no run is left, it takes half of what another worker still has.
#pragma once

#include <cstddef>
#include <mutex>
#include <optional>
#include <string_view>
#include <vector>

namespace clvet {

/// What cases mostly wait for. Processors compile side by side, but a GPU's driver makes one
/// context at a time, and the GPU serves one process at a time. So each has its share of the
/// workers from the start, and none of the three stands idle while all probes queue for another.
enum class Bottleneck { compiler, commands, contexts };

Bottleneck bottleneck_of(std::string_view case_name);

class WorkQueue {
 public:
  /// Items `begin` to `end`, without `end`.
  struct Run {
    std::size_t begin = 0;
    std::size_t end = 0;
    Bottleneck bottleneck = Bottleneck::compiler;
  };

  /// The runs of one bottleneck are dealt in their order.
  WorkQueue(std::vector<Run> runs, std::size_t workers);

  /// Nothing when all is dealt. Safe to call from each worker's thread. A worker that stops
  /// asking leaves what it holds to the others.
  std::optional<std::size_t> next(std::size_t worker);

 private:
  /// Of that bottleneck, or of any. Empty if there is none.
  Run take(std::optional<Bottleneck> wanted);

  std::mutex mutex_;
  std::vector<Run> waiting_;
  std::vector<Run> held_;
};

}  // namespace clvet
