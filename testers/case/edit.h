// Changes to valid cases, for the shrinker, for experiments and for tests.
#pragma once

#include <functional>

#include "testers/case/domain.h"
#include "testers/case/random.h"

namespace lanefuzz {

// Applies `change`, which keeps the number of set-ups, and repairs the result. Spelled-out
// elements keep their coordinates, and go if those no longer exist.
Case Edited(const Case& c, const std::function<void(Case&)>& change);

// Sets a slot in one set-up, or in all if the field is fixed at creation. Automatic sides become
// explicit first.
void SetSlot(Case& c, size_t setup, const Field& field, int slot, double value);

// A case drawn as the fuzzer would draw one from random records. It still needs Fit.
Case RandomCase(const Operator& op, Random& random);

}  // namespace lanefuzz
