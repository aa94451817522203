// A benchmark's operand. It repeats a short pattern, so that however large it is, the host can
// make all of an input and knows all of a result.
#pragma once

#include "suites/cuda/harness/operand.hpp"

namespace clvet::cuda {

class PeriodicArray {
 public:
  PeriodicArray(const Device& device, Precision precision, std::size_t count);

  void* data() const { return memory_.as(); }
  void fill(const Values& pattern) const;
  /// With NaNs.
  void poison() const;

  void expect_value(std::string_view what, std::size_t index, reference::Answer answer) const;
  void expect_pattern(std::string_view what, const Values& pattern, double tolerance) const;

 private:
  const Device& device_;
  Precision precision_;
  std::size_t size_;
  DeviceMemory memory_;
};

}  // namespace clvet::cuda
