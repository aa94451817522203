// One program that holds every overload of many built-ins, and gives each lane of each overload
// every input.
#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "suites/opencl/math/overloads.hpp"

namespace clvet::opencl::math {

/// For each operand, its value in each input. A vector takes consecutive inputs as its lanes, and
/// one vector starts at every input.
using Columns = std::vector<Bits>;

/// What one lane of an overload gave; or all lanes, for a function of whole vectors.
struct Evaluation {
  const Overload* overload = nullptr;
  std::size_t lane = 0;
  /// An index into the columns.
  std::size_t input = 0;
  Bits operands;
  Bits results;
  /// Null if it did not come of `evaluate`.
  const Columns* columns = nullptr;
};

struct Dialect {
  std::string build_options;
  bool generic_pointers = false;
};

/// By the index of their case in its batch. All have the same scalar type.
using Routines = std::map<std::size_t, Routine>;

class Evaluator {
 public:
  using Visit = std::function<void(const Evaluation&)>;

  /// Builds the program and launches each kernel once, as that is when some drivers compile.
  Evaluator(Device& device, Routines routines, const Dialect& dialect = {});

  /// The overloads are those of the routine.
  void evaluate(Device& device, std::size_t index, const std::vector<Overload>& overloads,
                const Columns& columns, const Visit& visit) const;

  /// Fails the case: that result of the evaluation had to be `right`. If calls are being recorded,
  /// first launches its row alone, which is all that a reproducer then needs.
  [[noreturn]] void fail_on(Device& device, std::size_t index, const std::string& message,
                            const Evaluation& evaluation, std::size_t result,
                            const Allowed& right) const;

  const Routine& routine(std::size_t index) const { return routines_.at(index); }
  cl_int ilogb_of_zero() const { return ilogb_macros_[0]; }
  cl_int ilogb_of_nan() const { return ilogb_macros_[1]; }

 private:
  Routines routines_;
  Program program_;
  /// By the index of the first routine in each.
  std::map<std::size_t, Kernel> kernels_;
  std::array<cl_int, 2> ilogb_macros_{};
};

}  // namespace clvet::opencl::math
