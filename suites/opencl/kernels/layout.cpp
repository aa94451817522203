#include "suites/opencl/kernels/layout.hpp"

#include <algorithm>

namespace clvet::opencl {
namespace {

void place(Layout& whole, const Layout& part, const std::string& path, std::size_t offset) {
  for (const Leaf& leaf : part.leaves) {
    whole.leaves.push_back({path + leaf.path, leaf.type, offset + leaf.offset});
  }
  whole.size = std::max(whole.size, offset + part.size);
  whole.alignment = std::max(whole.alignment, part.alignment);
}

Layout aggregate(std::string_view keyword, const std::vector<Layout>& members) {
  Layout whole{fmt::format("{} {{", keyword), "", 0, 1};
  for (std::size_t i = 0; i < members.size(); ++i) {
    const std::string name = fmt::format("m{}", i);
    whole.before += fmt::format(" {};", members[i].declaration(name));
    place(whole, members[i], "." + name,
          keyword == "union" ? 0 : round_up(whole.size, members[i].alignment));
  }
  whole.before += " }";
  whole.size = round_up(whole.size, whole.alignment);
  return whole;
}

}  // namespace

std::string Layout::declaration(std::string_view name) const {
  return fmt::format("{} {}{}", before, name, after);
}

std::size_t round_up(std::size_t size, std::size_t alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

Layout vector_of(std::string_view scalar, std::size_t width) {
  const ScalarType& type = scalar_type(scalar);
  Layout vector{type.vector_name(width), "", type.vector_size(width), type.vector_size(width)};
  for (std::size_t i = 0; i < width; ++i) {
    vector.leaves.push_back({component(width, i), &type, i * type.size});
  }
  return vector;
}

Layout array_of(const Layout& element, std::size_t count) {
  Layout array{element.before, fmt::format("[{}]{}", count, element.after), 0, 1};
  for (std::size_t i = 0; i < count; ++i) {
    place(array, element, fmt::format("[{}]", i), i * element.size);
  }
  return array;
}

Layout aligned_to(std::size_t alignment, Layout member) {
  member.after += fmt::format(" __attribute__((aligned({})))", alignment);
  member.alignment = alignment;
  return member;
}

Layout struct_of(const std::vector<Layout>& members) { return aggregate("struct", members); }

Layout packed_struct_of(std::vector<Layout> members) {
  for (Layout& member : members) member.alignment = 1;
  return aggregate("struct __attribute__((packed))", members);
}

Layout union_of(const std::vector<Layout>& members) { return aggregate("union", members); }

}  // namespace clvet::opencl
