// Runs unary float functions on all 2^32 inputs, and has the suspects among them confirmed.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "suites/opencl/math/sieve.hpp"

namespace clvet::opencl::math {

class Sweeper {
 public:
  /// By the index of their case in its batch.
  using Builtins = std::map<std::size_t, const Builtin*>;
  /// Judges a suspect without the device's help. False if its results are wrong.
  using Confirm = std::function<bool(const Suspect&)>;

  Sweeper(Device& device, Builtins builtins, const Dialect& dialect);

  /// Gives words for what was tried.
  std::string sweep(Device& device, std::size_t index, const Sieve& sieve,
                    const Confirm& confirm) const;

 private:
  /// False if the device's doubles raised a false alarm, behind which a true one might hide.
  bool sweep_on_device(Device& device, std::size_t index, const Sieve& sieve,
                       const Confirm& confirm) const;
  /// Stops soon after a wrong result. Gives the number of inputs that it went through.
  std::uint64_t sweep_on_host(Device& device, std::size_t index, const Sieve& sieve,
                              const Confirm& confirm) const;

  Builtins builtins_;
  bool sifts_on_device_;
  Program program_;
};

}  // namespace clvet::opencl::math
