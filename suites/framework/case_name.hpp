// Case names, `suite/group/variant…`, and the patterns that select them.
#pragma once

#include <string>
#include <string_view>

namespace clvet {

/// Benchmarks are the cases of this suite: `bench/compute/fp32` measures `compute/fp32`.
inline constexpr std::string_view bench_prefix = "bench/";

/// `images` of `images/copy/2d/CL_R/CL_FLOAT`.
std::string_view suite_of(std::string_view name);

/// `images/copy` of `images/copy/2d/CL_R/CL_FLOAT`.
std::string_view group_of(std::string_view name);

/// Whether the glob matches the name or one of its ancestors. `*` also matches a slash.
bool selects(std::string_view pattern, const std::string& name);

}  // namespace clvet
