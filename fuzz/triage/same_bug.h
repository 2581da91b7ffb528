#pragma once

#include <span>

#include "fuzz/triage/finding.h"
#include "testers/worker/backend.h"

namespace lanefuzz {

enum class Likeness { kDifferent, kSimilar, kSame };

// Whether a fresh finding is an old one of its operator again, seen from another shrunk case. One
// bug has many: a dilation may be along either axis, and a tail starts at another size on another
// ISA. `scopes` are those that the fresh one was shrunk clear of.
Likeness CompareBugs(Judge& judge, const Finding& old, const Finding& fresh,
                     std::span<const Scope> scopes);

}  // namespace lanefuzz
