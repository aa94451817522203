// Reports read back, from whoever sent them. docs/report.md states the limits.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

#include "probes/report/report.hpp"

namespace clvet {

inline constexpr std::size_t report_size_limit = std::size_t{256} << 20U;
inline constexpr std::size_t report_device_limit = 1024;

/// A report or a journal that cannot be read. The text gives the cause, without the file's name.
struct BadFile : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Undoes what editors and mail programs do to JSON, and replaces invalid UTF-8.
std::string plain_json(std::string bytes);

/// A report, or what a journal holds of one. Every result and measurement that it gives is of a
/// listed device. Throws BadFile.
Report parse_report(std::string bytes);

/// Sets the fields for what old files say in a message alone.
void fill_from_message(Result& result);

/// Throws BadFile if the report's parts contradict each other.
void check_consistent(const Report& report);

}  // namespace clvet
