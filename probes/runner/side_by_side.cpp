#include "probes/runner/side_by_side.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

#include "probes/runner/supervisor.hpp"

namespace clvet {

void side_by_side(std::size_t count, std::size_t threads,
                  const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  const auto work_on = [&] {
    try {
      for (std::size_t index = next++; index < count; index = next++) work(index);
    } catch (const Interrupted&) {
      next = count;
    }
  };
  // Where no thread can start, as under a limit on address space, std::async leaves it to `get`.
  std::vector<std::future<void>> running(std::min(count, threads));
  for (std::future<void>& thread : running) thread = std::async(work_on);
  for (std::future<void>& thread : running) thread.get();
}

}  // namespace clvet
