// The clGet…Info family: what each query answers with, and the rules that all of them follow.
#pragma once

#include "suites/opencl/api/stage.hpp"

namespace clvet::opencl::host_api {

/// The type of an answer.
struct Shape {
  enum Form : std::uint8_t { scalar, boolean, text, list };
  /// Of the value, or of a list's element.
  std::size_t size;
  Form form = scalar;
};

namespace shapes {
inline constexpr Shape u32{4};
inline constexpr Shape u64{8};
/// A size_t, a pointer or a handle.
inline constexpr Shape word{sizeof(std::size_t)};
inline constexpr Shape truth{4, Shape::boolean};
inline constexpr Shape string{1, Shape::text};
inline constexpr Shape u32s{4, Shape::list};
inline constexpr Shape u64s{8, Shape::list};
inline constexpr Shape words{sizeof(std::size_t), Shape::list};
inline constexpr Shape named_versions{sizeof(cl_name_version), Shape::list};
}  // namespace shapes

/// What offers a query: a version of OpenCL, or else an extension.
struct Offer {
  constexpr Offer(int major_number = 1, int minor_number = 0, std::string_view or_extension = "")
      : since{major_number, minor_number}, extension(or_extension) {}
  constexpr Offer(const char* only_extension) : Offer(never, 0, only_extension) {}
  void require_on(const Device& device) const;

  static constexpr int never = 1000;
  Version since;
  std::string_view extension;
};

struct Query {
  std::string_view name;
  cl_uint id;
  Shape shape;
  Offer offer;
};

/// The first two members of a Query.
#define CLVET_QUERY(name) #name, name

/// A query function, bound to its object.
using Ask = std::function<cl_int(cl_uint name, std::size_t room, Parameter<void*> value,
                                 Parameter<std::size_t*> size)>;

template <typename Getter, typename... Object>
Ask ask(const Getter& getter, Object... object) {
  return [&getter, object...](cl_uint name, std::size_t room, Parameter<void*> value,
                              Parameter<std::size_t*> size) {
    return getter.status(object..., name, room, value, size);
  };
}

struct Subject {
  /// The cases are under `api/query/NAME`.
  std::string_view name;
  std::string_view spec;
  Ask (*bind)(Stage&);
  std::span<const Query> queries;
};

/// Adds QUERY/{answer,too-little-room,room-without-place} for each query, and `unknown-name`.
void add_queries(Registry& registry, const Subject& subject);

}  // namespace clvet::opencl::host_api
