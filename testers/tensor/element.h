// Element types, and their values as doubles.
#pragma once

#include <cstddef>
#include <span>

#include "kernels/api/lanefuzz.h"

namespace lanefuzz {

constexpr size_t SizeOf(lf_element element) {
  return element == LF_F32 || element == LF_S32 ? 4 : element == LF_F16 ? 2 : 1;
}

constexpr bool IsFloat(lf_element element) { return element == LF_F32 || element == LF_F16; }

// The finite extremes.
double Lowest(lf_element element);
double Highest(lf_element element);

// The nearest value of the type. Integers saturate, and take 0 for NaN.
double Nearest(lf_element element, double value);

// Stores each of `values` plus `zero_point`, which must be exact in the type, densely at `out`.
void Pack(lf_element element, std::span<const double> values, int zero_point, std::byte* out);

// Reads dense elements. Not for LF_S32, which no output has.
void Unpack(lf_element element, const std::byte* in, std::span<float> values);

}  // namespace lanefuzz
