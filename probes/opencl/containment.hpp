// Keeps the cost of a driver's crash, hang or exit to the one query that it happens in.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "probes/report/property.hpp"
#include "suites/framework/call_note.hpp"

namespace clvet::opencl {

/// Each step is announced under a key such as `0/1/CL_DEVICE_NAME`. When one ends the probe, the
/// runner starts another and tells it that this key is lost.
class Containment {
 public:
  Containment(CallNote& note, const std::map<std::string, std::string>& lost)
      : note_(&note), lost_(&lost) {}

  /// For the steps of the platform, or device, with this index.
  Containment within(std::size_t index) const;

  /// Runs the step unless it is lost. Gives its error, if it has one.
  std::optional<QueryError> attempt(std::string_view name, const std::function<void()>& step) const;
  /// Likewise, for a step that has a value.
  PropertyValue value_of(std::string_view name, const std::function<PropertyValue()>& query) const;

 private:
  CallNote* note_;
  const std::map<std::string, std::string>* lost_;
  std::string prefix_;
};

}  // namespace clvet::opencl
