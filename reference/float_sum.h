// The values that a floating-point sum may take, in any order, fused or not.
#pragma once

#include <cstdint>
#include <span>

#include "reference/operands.h"

namespace lanefuzz::reference {

// `roundings` is the most that any one term goes through.
void AllowFloatSum(const lf_params& params, const Exact& exact, const lf_contract& contract,
                   int64_t roundings, std::span<Allowed> allowed);

}  // namespace lanefuzz::reference
