// Judges the texts in which a driver lists names, with spaces between them.
#pragma once

#include <string_view>

namespace clvet::opencl {

/// Fails unless the list holds the name. Where it is there, but spelt otherwise or joined to its
/// neighbour, the message says so. `what` is the query.
void expect_listed(std::string_view what, std::string_view list, std::string_view name);

}  // namespace clvet::opencl
