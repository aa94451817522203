// Each probe counts a driver's devices anew. When one has vanished, its neighbour has its index.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "probes/report/report.hpp"

namespace clvet {

/// For each device, in order: its name, and its UUID and its place on the bus where it has them.
std::vector<std::string> marks_of(const std::vector<Platform>& platforms);

/// The index in `now` of the device that had `index` in `before`. Nothing if it is gone, or if one
/// of several devices that nothing tells apart is.
std::optional<std::uint32_t> find_again(const std::vector<std::string>& before, std::size_t index,
                                        const std::vector<std::string>& now);

}  // namespace clvet
