#include "probes/runner/work_queue.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "suites/framework/case_name.hpp"

namespace clvet {
namespace {

/// Of each five workers.
constexpr std::array specialities{Bottleneck::compiler, Bottleneck::commands, Bottleneck::contexts,
                                  Bottleneck::compiler, Bottleneck::compiler};

}  // namespace

Bottleneck bottleneck_of(std::string_view case_name) {
  const std::string_view suite = suite_of(case_name);
  if (suite == "images" || suite == "buffers") return Bottleneck::commands;
  // These make contexts of their own, or crash drivers, and so need new probes.
  if (suite == "api" || suite == "endurance" || suite == "events") return Bottleneck::contexts;
  return Bottleneck::compiler;
}

WorkQueue::WorkQueue(std::vector<Run> runs, std::size_t workers)
    : waiting_(std::move(runs)), held_(workers) {}

std::optional<std::size_t> WorkQueue::next(std::size_t worker) {
  const std::lock_guard lock(mutex_);
  Run& own = held_.at(worker);
  if (own.begin == own.end && held_.size() > 1)
    own = take(specialities.at(worker % specialities.size()));
  if (own.begin == own.end) own = take(std::nullopt);
  if (own.begin != own.end) return own.begin++;
  return std::nullopt;
}

WorkQueue::Run WorkQueue::take(std::optional<Bottleneck> wanted) {
  const auto size_if_wanted = [wanted](const Run& run) {
    return wanted.value_or(run.bottleneck) == run.bottleneck ? run.end - run.begin : 0;
  };
  if (const auto first = std::ranges::find_if(waiting_, size_if_wanted); first != waiting_.end()) {
    const Run taken = *first;
    waiting_.erase(first);
    return taken;
  }
  Run& longest = *std::ranges::max_element(held_, {}, size_if_wanted);
  const std::size_t middle = longest.end - (size_if_wanted(longest) + 1) / 2;
  return {middle, std::exchange(longest.end, middle), longest.bottleneck};
}

}  // namespace clvet
