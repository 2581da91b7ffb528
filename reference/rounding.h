// The precisions that kernels compute in, and rounding to them: to nearest, ties to even.
#pragma once

#include <cmath>

#include "kernels/api/lanefuzz.h"

namespace lanefuzz::reference {

// Its last place is 1, so adding it rounds: baseline x86-64 has no instruction for that.
inline constexpr double kIntegerCarrier = 0x1.8p52;

// Beyond 2^51 the result is only close to x.
inline double RoundToInteger(double x) { return x + kIntegerCarrier - kIntegerCarrier; }

inline double DistanceToInteger(double x) { return std::abs(x - RoundToInteger(x)); }

struct Precision {
  double roundoff;  // u: the relative error of one rounding
  double min_denormal, min_normal, max;
  double exact_integers;  // every integer up to this is exact
};

inline constexpr Precision kSingle = {0x1p-24, 0x1p-149, 0x1p-126, 0x1.fffffep127, 0x1p24};
// Half arithmetic is often done in f32 and rounded again, which the second term pays for.
inline constexpr Precision kHalf = {0x1p-11 + 0x1p-22, 0x1p-24, 0x1p-14, 65504, 0x1p11};

// Covers the roundings of the reference's own doubles, per operation.
inline constexpr double kOwnRoundoff = 0x1p-50;

constexpr const Precision& PrecisionOf(lf_accumulator accumulator) {
  return accumulator == LF_ACCUMULATE_F16 ? kHalf : kSingle;
}

}  // namespace lanefuzz::reference
