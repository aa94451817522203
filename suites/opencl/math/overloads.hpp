// A built-in's signature, and the overloads that it stands for with one scalar type.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "suites/opencl/harness/scalar_types.hpp"

namespace clvet::opencl::math {

/// A type, given the scalar type that a case is about.
enum class Role {
  gentype,
  integer,
  /// The integers of gentype's size.
  igentype,
  ugentype,
  /// int for a scalar, and igentype in a vector.
  truth
};

struct Operand {
  Role role;
  /// Stays a scalar when the others are vectors.
  bool scalar = false;
};

struct Signature {
  enum class Shape { lane_by_lane, vector_to_scalar, vector_to_vector };

  /// Each list of operands that the function takes.
  std::vector<std::vector<Operand>> forms;
  Role result = Role::gentype;
  /// A second result, stored through a pointer that follows the operands.
  std::optional<Role> stored;
  Shape shape = Shape::lane_by_lane;
  std::span<const std::size_t> widths = vector_widths;
};

struct VectorType {
  const ScalarType* element;
  std::size_t width;

  std::string name() const { return element->vector_name(width); }
  std::size_t size() const { return element->vector_size(width); }
};

struct Overload {
  std::size_t width;
  std::vector<VectorType> operands;
  std::vector<VectorType> results;
  /// The address space of a stored result.
  std::string_view space;

  /// Such as `(float4, local int4*)`.
  std::string parameter_list() const;
};

/// One built-in or operator, with one scalar type.
struct Routine {
  std::string_view name;
  /// An expression of `{0}`, `{1}`… for an operator. Empty for a function that is called by name.
  std::string_view spelling;
  const Signature* signature;
  const ScalarType* type;

  /// The narrowest comes first.
  std::vector<Overload> overloads() const;
  /// The OpenCL C that applies it to these arguments.
  std::string call(const std::vector<std::string>& arguments) const;
};

/// The texts, with commas between them.
std::string listed(const std::vector<std::string>& texts);

}  // namespace clvet::opencl::math
