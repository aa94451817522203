// The JSON form of measurements.
#pragma once

#include "probes/report/json_fields.hpp"
#include "probes/report/report.hpp"

namespace clvet {

template <typename Visit>
void fields(Visit& visit, Setting& it) {
  visit("name", it.name);
  visit("value", it.value);
}

template <typename Visit>
void fields(Visit& visit, Ceiling& it) {
  visit("value", it.value);
  visit("derivation", it.derivation);
}

template <typename Visit>
void fields(Visit& visit, Point& it) {
  visit.optional("bytes", it.bytes);
  visit.optional("label", it.label);
  visit("value", it.value);
  visit("noise", it.noise);
}

template <typename Visit>
void fields(Visit& visit, CommandTimes& it) {
  visit("command", it.command);
  visit("queued", it.queued);
  visit("submitted", it.submitted);
  visit("started", it.started);
  visit("ended", it.ended);
}

template <typename Visit>
void fields(Visit& visit, Picture& it) {
  visit("width", it.width);
  visit("height", it.height);
  visit("greys", it.greys);
}

template <typename Visit>
void figure_fields(Visit& visit, Measurement& it) {
  visit("name", it.name);
  visit("value", it.value);
  visit("unit", it.unit);
  visit("samples", it.samples);
  visit("noise", it.noise);
  visit.optional("clock", it.clock);
  visit.optional("clock_fault", it.clock_fault);
  visit.optional("settings", it.settings);
  visit.optional("ceiling", it.ceiling);
  visit.optional("curve", it.curve);
  visit.optional("timeline", it.timeline);
  visit.optional("notes", it.notes);
}

/// As a probe sends it.
template <typename Visit>
void fields(Visit& visit, Measurement& it) {
  figure_fields(visit, it);
  visit.optional("picture", it.picture);
}

/// As a report holds it: without the picture, which would be most of the report.
template <typename Visit>
void fields(Visit& visit, DeviceMeasurement& it) {
  visit("device", it.device);
  figure_fields(visit, it.figure);
}

}  // namespace clvet
