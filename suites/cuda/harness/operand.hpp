// The vectors, matrices and tensors that a case hands to a library, and the judging of its answers.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string_view>

#include "suites/cuda/harness/suite.hpp"
#include "suites/reference/tensors/blas.hpp"
#include "suites/reference/tensors/precision.hpp"

namespace clvet::cuda {

using reference::Blend;
using reference::Places;
using reference::Precision;
using reference::Results;
using reference::Values;

/// Neither factor is 0 or 1, which libraries treat apart.
inline constexpr Blend full_blend{1.5, -0.5};

/// Of either sign, and never near 0, so that every term of a sum shows in it.
Values draw(Random& random, std::size_t count, double least = 0.25, double most = 1);
/// From -most to most. Their sums are exact in any order and any precision that can count so far.
Values draw_whole(Random& random, std::size_t count, int most);

/// alpha and beta as libraries read them: doubles for data in doubles, and otherwise floats.
class Factors {
 public:
  Factors(Blend blend, Precision data);

  template <typename T = void>
  const T* alpha() const {
    return static_cast<const T*>(at(0));
  }
  template <typename T = void>
  const T* beta() const {
    return static_cast<const T*>(at(1));
  }

 private:
  const void* at(std::size_t index) const;

  std::array<double, 2> doubles_;
  std::array<float, 2> floats_;
  bool wide_;
};

/// Device memory between two guard bands, aligned as an allocation is. It starts as NaNs.
class GuardedMemory {
 public:
  GuardedMemory(const Device& device, std::size_t size);

  std::size_t size() const { return size_; }
  CUdeviceptr address() const;
  template <typename T = void>
  T* data() const {
    return static_cast<T*>(start());
  }
  void expect_bands_intact(std::string_view what) const;

 private:
  void* start() const;

  const Device& device_;
  std::size_t size_;
  DeviceMemory memory_;
};

class Operand {
 public:
  /// The values are rounded to the precision. Without places, they lie in their order.
  Operand(Device& device, Precision precision, const Values& values, Places places = {});

  /// Holds seeded values if the blend reads them, and otherwise NaNs, which must not get through.
  static Operand output(Device& device, Precision precision, Blend blend, Places places);

  /// As they were at first.
  const Values& values() const { return values_; }
  template <typename T = void>
  T* data() const {
    return memory_.data<T>();
  }

  /// As they are now. Fails if anything around or between them has changed.
  Values read(std::string_view what) const;

  /// Fails unless they are now `wanted`, blended with what they were. Gives the worst error as a
  /// share of its tolerance. The arithmetic is the usual one for the precision, unless given.
  double expect_holds(std::string_view what, const Results& wanted, Blend blend = {},
                      std::optional<Precision> arithmetic = {}) const;

  /// Calls `enqueue` while `stream` has yet to bring these values, and waits for the stream.
  /// Work that goes to any other stream finds zeros.
  void deliver_late(const Stream& stream, const std::function<void()>& enqueue) const;

 private:
  Bytes laid_out(const Bytes& packed) const;

  Device& device_;
  Precision precision_;
  Values values_;
  Places places_;
  GuardedMemory memory_;
};

/// Throws WrongValue unless each value in `seen` is its answer. Gives the worst share, as above.
double expect_answers(std::string_view what, const Bytes& seen, Precision precision,
                      const std::vector<reference::Answer>& answers);

/// What a case that passes says of its worst error.
std::string share_text(double share);

}  // namespace clvet::cuda
