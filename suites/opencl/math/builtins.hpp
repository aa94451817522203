// The table of floating-point built-ins: their signatures, right answers and bounds.
#pragma once

#include <string_view>
#include <vector>

#include "suites/opencl/math/evaluator.hpp"
#include "suites/reference/math/rule.hpp"

namespace clvet::opencl::math {

using reference::math::Bound;

/// From the tables of OpenCL C, "Relative Error as ULPs". Doubles have one table for both profiles.
struct Bounds {
  constexpr Bounds(Bound all) : Bounds(all, all, all, all, all) {}
  constexpr Bounds(Bound for_half, Bound for_float, Bound for_double, Bound for_embedded_half,
                   Bound for_embedded_float)
      : half(for_half),
        single(for_float),
        dual(for_double),
        embedded_half(for_embedded_half),
        embedded_single(for_embedded_float) {}

  Bound half, single, dual, embedded_half, embedded_single;
};

/// A unary float function in doubles, by which the full level sifts all of its inputs.
struct Wider {
  double (*result)(double) = nullptr;
  double (*stored)(double) = nullptr;
  /// In OpenCL C, if it is not the built-in itself: an expression of `{0}`, and the pointer `{1}`.
  std::string_view spelling;
  double largest_input = HUGE_VAL;
};

struct Builtin {
  std::string_view name;
  const Signature& signature;
  reference::math::Formula formula;
  Bounds bounds;
  Wider wider;
  /// As in Routine.
  std::string_view spelling;
};

/// Built-ins that one section of the spec defines, and that can share a program.
struct Family {
  std::string_view spec;
  std::vector<Builtin> builtins;
  std::vector<std::string_view> types{"half", "float", "double"};
  /// Whether subnormals may be flushed even on a device that has them.
  bool always_flushes = false;
  /// A part of the cases' names, for a family that repeats built-ins in another dialect.
  std::string_view variant;
  /// Skips the case if the device lacks that dialect.
  Dialect (*dialect)(const Device&) = [](const Device&) { return Dialect(); };
};

const std::vector<Family>& families();

}  // namespace clvet::opencl::math
