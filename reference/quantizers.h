// The formats of blocks whose rounding is defined, and the bytes that each makes of given values.
// The other formats are found by a search, whose result no definition fixes.
#pragma once

#include <span>
#include <string_view>

#include "reference/interval.h"
#include "reference/operands.h"

namespace lanefuzz::reference {

class BlockPrediction;

struct Quantizer {
  // What the scale is fitted to.
  enum Fit {
    kMagnitude,  // the largest magnitude
    kExtreme,    // the first element that has it, negated
    kRange,      // from the least element to the greatest
    kExponent,   // the largest magnitude, rounded down to a power of two
  };

  std::string_view format;
  Fit fit;
  int steps;  // that over the scale
  void (*lay_out)(BlockPrediction&);
};

// Null if the format has none.
const Quantizer* QuantizerOf(const Format& format);

// Sets what each byte of one block may be.
void AllowBlock(const Quantizer& quantizer, std::span<const double> x, const lf_contract& contract,
                std::span<Allowed> bytes);

// The integers that `offset` plus a number of steps rounds to. Each of the `roundings` is one of
// those steps in f32, and a kernel may add a half to the sum and then truncate.
Interval NearestCodes(double steps, int roundings, double offset, lf_ties ties);

// That take a value to steps of a range: its width, the scale, a reciprocal, a difference and a
// product, and one to spare for their compounding.
inline constexpr int kRangeRoundings = 6;

}  // namespace lanefuzz::reference
