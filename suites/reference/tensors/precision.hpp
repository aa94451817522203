// The formats that a library keeps numbers in, and how far from the truth a stored result may be.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "suites/reference/tensors/bounded.hpp"

namespace clvet::reference {

enum class Precision { fp16, bf16, fp32, fp64 };

std::size_t size_of(Precision precision);
/// The gap between 1 and the next number.
double epsilon_of(Precision precision);
/// What sums and scaling factors are kept in: fp32, for the 16-bit formats too, or fp64.
Precision arithmetic_of(Precision precision);

/// Rounds to nearest. The bytes are in the host's order.
std::vector<std::uint8_t> encode(const Values& values, Precision precision);
Values decode(std::span<const std::uint8_t> bytes, Precision precision);
Values rounded(const Values& values, Precision precision);

/// An output becomes `alpha * result + beta * prior`. With a beta of 0 the prior is not read.
struct Blend {
  double alpha = 1;
  double beta = 0;
};

struct Answer {
  double value = 0;
  double tolerance = 0;
};

/// What may stand in `storage` after the result was worked out in `arithmetic` and blended.
Answer answer_for(Bounded result, Blend blend, double prior, Precision arithmetic,
                  Precision storage);

}  // namespace clvet::reference
