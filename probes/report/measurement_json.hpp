// The JSON form of measurements.
#pragma once

#include "probes/report/json_fields.hpp"
#include "probes/report/report.hpp"

namespace clvet {

template <typename Visit>
void fields(Visit& visit, Measurement& it) {
  visit("name", it.name);
  visit("value", it.value);
  visit("unit", it.unit);
  visit("samples", it.samples);
  visit("noise", it.noise);
}

template <typename Visit>
void fields(Visit& visit, DeviceMeasurement& it) {
  visit("device", it.device);
  fields(visit, it.figure);
}

}  // namespace clvet
