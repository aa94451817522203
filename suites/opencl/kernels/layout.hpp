// OpenCL C types and where their scalars lie, by the rules of "Alignment of Types" alone.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "suites/opencl/harness/scalar_types.hpp"

namespace clvet::opencl {

/// One scalar within a value.
struct Leaf {
  /// What follows the value's name to reach it, such as `.m1[2].s0`.
  std::string path;
  const ScalarType* type;
  std::size_t offset;
};

struct Layout {
  /// A declaration is `before NAME after`.
  std::string before;
  std::string after;
  std::size_t size;
  std::size_t alignment;
  std::vector<Leaf> leaves;

  std::string declaration(std::string_view name) const;
};

std::size_t round_up(std::size_t size, std::size_t alignment);

Layout vector_of(std::string_view scalar, std::size_t width = 1);
Layout array_of(const Layout& element, std::size_t count);
/// A member with the attribute `aligned`.
Layout aligned_to(std::size_t alignment, Layout member);
Layout struct_of(const std::vector<Layout>& members);
Layout packed_struct_of(std::vector<Layout> members);
Layout union_of(const std::vector<Layout>& members);

}  // namespace clvet::opencl
