#pragma once

#include "testers/triage/experiments.h"

namespace lanefuzz {

// A few conditions that every failing experiment meets, and that between them rule out as many
// of the passing ones as can be.
Predicate InferPredicate(const Operator& op, const Evidence& evidence);

}  // namespace lanefuzz
