// Compares an output with its allowed values, in one way for every type.
#pragma once

#include <optional>
#include <span>

#include "testers/check/problem.h"
#include "testers/check/verdict.h"

namespace lanefuzz {

bool IsAllowed(float value, const reference::Allowed& allowed, const lf_params& params);

// Compares the elements from `first` on. Returns how many are wrong, and adds them to `verdict`,
// whose summary is left to the caller.
size_t Compare(std::span<const float> actual, size_t first, const Problem::Stage& stage,
               Verdict& verdict);

// The class of a mismatch, if it has the marks of a fault in requantizing. Whether a sum
// meets such a fault depends on the data, so no condition on a case's fields can tell.
std::optional<WrongValue> Hint(std::span<const float> actual, const Problem::Stage& stage,
                               const Verdict& verdict);

}  // namespace lanefuzz
