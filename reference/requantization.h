// From int32 sums to 8-bit outputs, by each scheme of lf_requantization.
#pragma once

#include <span>

#include "reference/operands.h"

namespace lanefuzz::reference {

void Requantize(const Operands& operands, const Exact& exact, const lf_contract& contract,
                std::span<Allowed> allowed);

// In output steps, what a Q31 product that is rounded before its rounding shift adds to the error.
double DoubleRoundingError(double multiplier);

}  // namespace lanefuzz::reference
