#pragma once

#include "fuzz/triage/experiments.h"

namespace lanefuzz {

struct Explanation {
  Predicate predicate;
  size_t unexplained;  // passing experiments that meet it
};

// A few conditions that the failing experiments meet, and that between them rule out as many
// of the passing ones as can be.
Explanation Infer(const Operator& op, Evidence evidence);

}  // namespace lanefuzz
