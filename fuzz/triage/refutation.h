// Tries to prove a finding's conditions false.
#pragma once

#include <span>
#include <vector>

#include "fuzz/triage/finding.h"
#include "testers/worker/backend.h"

namespace lanefuzz {

// For each condition in turn, runs cases that break it, and lie as near to failing as can be
// guessed. Returns a few failures that break one, and that none of `others` explains.
std::vector<Failure> Counterexamples(Judge& judge, const Finding& finding,
                                     std::span<const Scope> others);

}  // namespace lanefuzz
