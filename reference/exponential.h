#pragma once

#include <bit>
#include <cstdint>

#include "reference/rounding.h"

namespace lanefuzz::reference {

// exp(x) for x up to 700 or NaN, within kOwnRoundoff. It is 0 far below what a float can hold.
// Unlike the C library's it vectorises, and is the same on every machine.
inline double Exponential(double x) {
  constexpr double kLeast = -700, kLog2E = 0x1.71547652b82fep0;
  constexpr double kLn2High = 0x1.62e42feep-1, kLn2Low = 0x1.a39ef35793c76p-33;
  // x = n ln(2) + r. The first product is exact, and the series of r is within 2^-52 at r^12.
  const double carried = x * kLog2E + kIntegerCarrier, n = carried - kIntegerCarrier;
  const double r = x - n * kLn2High - n * kLn2Low;
  double series = 0, factorial = 479001600;
#pragma unroll
  for (int k = 12; k > 0; factorial /= k--) series = (series + 1 / factorial) * r;
  const auto power = std::bit_cast<double>((std::bit_cast<uint64_t>(carried) + 1023) << 52);
  return x < kLeast ? 0 : (series + 1) * power;
}

}  // namespace lanefuzz::reference
