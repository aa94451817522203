// IEEE 754 binary16 as its bits, converted without help from the host's hardware.
#pragma once

#include <cstdint>

namespace clvet::reference {

enum class Rounding { nearest_even, toward_zero, toward_positive, toward_negative };

/// Exact, so it narrows to a float without loss.
double from_half(std::uint16_t bits);

/// Rounds once, correctly, subnormals and overflow included. A NaN becomes a quiet NaN.
std::uint16_t to_half(double value, Rounding rounding = Rounding::nearest_even);

}  // namespace clvet::reference
