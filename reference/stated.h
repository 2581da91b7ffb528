// The values that an output may take, where its reference states a bound for each element.
#pragma once

#include <span>

#include "reference/operands.h"

namespace lanefuzz::reference {

// From `exact`'s values, upper ends, roundings and magnitudes, for any number of outputs.
void AllowStated(const Operands& operands, const Exact& exact, const lf_contract& contract,
                 std::span<Allowed> allowed);

// The very bits of `exact`'s values, whatever the contract. All NaNs count as one.
void AllowSameBits(const Operands& operands, const Exact& exact, const lf_contract& contract,
                   std::span<Allowed> allowed);

}  // namespace lanefuzz::reference
