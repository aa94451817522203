// Whether what atomic operations returned can be explained by their happening one at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace clvet::reference {

/// One operation on an object: the value that it returned, and the value that it then left.
struct AtomicStep {
  std::size_t work_item;
  std::uint64_t before;
  std::uint64_t after;
};

/// Why no order of the steps leads from `first` to `last`, or nothing if one does. A work-item's
/// steps lie together, as it made them. That order is enforced too, unless the object came back to
/// a value that it had left: then the values do not tell when each step happened.
std::optional<std::string> flaw_in_history(std::uint64_t first, std::span<const AtomicStep> steps,
                                           std::uint64_t last);

}  // namespace clvet::reference
