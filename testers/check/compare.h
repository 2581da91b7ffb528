// Compares an output with its allowed values, in one way for every type.
#pragma once

#include <span>

#include "testers/check/problem.h"
#include "testers/check/verdict.h"

namespace lanefuzz {

bool IsAllowed(float value, const reference::Allowed& allowed, const lf_params& params);

// Compares the elements from `first` on. Returns how many are wrong, and adds them to `verdict`,
// whose summary is left to the caller.
size_t Compare(std::span<const float> actual, size_t first, const Problem::Stage& stage,
               Verdict& verdict);

}  // namespace lanefuzz
