// A driver that loads, and whose platform this loader leaves out.
#pragma once

#include <optional>

#include "probes/doctor/lab.hpp"

namespace clvet {

/// Gives the loader's reason. The fix, if a probe shows that it helps, is to have ocl-icd waive its
/// checks. Nothing for an ICD in any other state.
std::optional<Diagnosis> examine_rejection(const Icd& icd, const Setup& setup, const Lab& lab);

}  // namespace clvet
