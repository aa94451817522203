// The full level: up to 2^32 inputs, made on the device and sifted there against the form's model.
// The host judges every suspect, and a seeded sample of the rest.
#pragma once

#include <cstdint>
#include <string_view>

#include "suites/opencl/harness/overloads/form.hpp"

namespace clvet::opencl::overloads {

struct Swept {
  std::uint64_t tried = 0;
  std::uint64_t confirmed = 0;
};

/// Adds to the totals, or fails. Does nothing for a form that has no model, that has too many
/// inputs to sweep or so few that the host tries them all, or on a device without `long`.
void sweep(Device& device, const Form& form, std::string_view pragmas, Swept& totals);

}  // namespace clvet::opencl::overloads
