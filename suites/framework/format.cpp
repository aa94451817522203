// The one copy of {fmt}'s implementation, compiled from its headers. Every other file includes
// <fmt/core.h> alone, which keeps builds quick, and no program depends on libfmt.so.
#include <fmt/format-inl.h>

// Its headers leave these to whoever provides the implementation.
FMT_BEGIN_NAMESPACE
namespace detail {
template thousands_sep_result<char> thousands_sep_impl<char>(locale_ref);
template char decimal_point_impl<char>(locale_ref);
#if FMT_VERSION >= 100000 && FMT_VERSION < 110100
template void vformat_to(buffer<char>&, string_view, vformat_args<>::type, locale_ref);
#endif
}  // namespace detail
FMT_END_NAMESPACE
