// The one copy of {fmt}'s implementation, compiled from its headers. Every other file includes
// <fmt/core.h> alone, which keeps builds quick, and no program depends on libfmt.so.
#include <fmt/format-inl.h>

// Its headers leave these two to whoever provides the implementation.
FMT_BEGIN_NAMESPACE
namespace detail {
template thousands_sep_result<char> thousands_sep_impl<char>(locale_ref);
template char decimal_point_impl<char>(locale_ref);
}  // namespace detail
FMT_END_NAMESPACE
