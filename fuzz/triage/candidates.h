// The conditions that an explanation is chosen from.
#pragma once

#include "fuzz/triage/experiments.h"

namespace lanefuzz {

// The tightest conditions that every failing experiment meets. The plainest come first: bounds,
// then residues, then those on several terms.
Predicate Candidates(const Operator& op, const Evidence& evidence);

// The failing experiments that break a condition.
ptrdiff_t CountOutliers(const Condition& condition, const Evidence& evidence);

// The tails of tiles that a case lies in.
Predicate TailsOf(const Operator& op, const TermValues& values);

// Says that a field must be raised, or set. Such conditions are the first that a reader wants.
bool IsPlainNeed(const Condition& condition);

}  // namespace lanefuzz
