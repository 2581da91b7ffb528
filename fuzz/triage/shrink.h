#pragma once

#include <span>

#include "fuzz/triage/finding.h"
#include "testers/worker/backend.h"

namespace lanefuzz {

// The same kernel fails in the same way on the result, which lies in none of `others`, and of
// which no single field can be made simpler.
Failure Shrink(Judge& judge, const Failure& failure, std::span<const Scope> others = {});

// Writes a shrunk case's tensors into it and simplifies their values, if they are short and the
// failure depends on them.
Failure SpellOut(Judge& judge, const Failure& failure);

}  // namespace lanefuzz
