// A difference and a matrix, as a sheet and as JSON.
#pragma once

#include <string>

#include "probes/verdict/difference.hpp"
#include "probes/verdict/matrix.hpp"
#include "probes/views/sheet.hpp"

namespace clvet {

/// Cases that changed alike share a row, unless `every_case`.
Sheet sheet_of(const Difference& difference, bool every_case);
std::string json_of(const Difference& difference);

Sheet sheet_of(const Matrix& matrix);
std::string json_of(const Matrix& matrix);

}  // namespace clvet
