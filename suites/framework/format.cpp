// The one copy of {fmt}'s implementation, compiled from its headers. Every other file includes
// <fmt/core.h> alone, which keeps builds quick, and no program depends on libfmt.so.
#include <fmt/format-inl.h>
