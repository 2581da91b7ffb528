#pragma once

#include "fuzz/triage/experiments.h"

namespace lanefuzz {

// Gives the finding a few conditions that the failing experiments meet, and that between them rule
// out as many of the passing ones as can be.
void Conclude(const Evidence& evidence, Finding& finding);

bool MeetsAll(const Predicate& predicate, const TermValues& values);

}  // namespace lanefuzz
