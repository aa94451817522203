// Every valid state of a sampler, and sampler objects that have it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "suites/opencl/calls/device.hpp"
#include "suites/reference/sampling.hpp"

namespace clvet::opencl::images {

using reference::Addressing;
using reference::Filter;
using reference::SamplerState;

/// The repeating modes take normalized coordinates only.
std::vector<SamplerState> all_sampler_states();

/// The filter and the addressing mode in a case's name, such as `linear-clamp-to-edge`.
std::string variant_name(const SamplerState& state);
/// The coordinates and the filter in OpenCL C: `CLK_NORMALIZED_COORDS_TRUE|CLK_FILTER_LINEAR`.
std::string state_without_addressing(const SamplerState& state);
/// The whole state in OpenCL C.
std::string state_text(const SamplerState& state);

/// Whether the specification promises the very texel, and so allows integer coordinates.
inline bool is_exact(const SamplerState& state) {
  return !state.normalized && state.filter == Filter::nearest;
}

enum class SamplerMaker { arguments, properties };
std::string_view function_of(SamplerMaker maker);
Sampler make_sampler(Device& device, const SamplerState& state, SamplerMaker maker);

}  // namespace clvet::opencl::images
