// Sorts failures into findings: one for each bug, however many cases and kernels show it.
#pragma once

#include <optional>
#include <vector>

#include "fuzz/triage/finding.h"
#include "fuzz/triage/known_bugs.h"
#include "testers/worker/backend.h"

namespace lanefuzz {

// The id of a finding that has this example.
std::string MakeId(const Failure& failure);

// Shrinks, spells out, and confirms the result in a fresh process. The result lies in no known
// bug that the failure does not.
Failure Minimize(Judge& judge, const Failure& failure, const std::vector<KnownBug>& known_bugs);

// A known bug as a finding, if its case still fails; nothing if it is stale.
std::optional<Finding> ConfirmKnownBug(Judge& judge, const KnownBug& bug);

// Counts the failure in the finding that covers it, which it widens or appends if none does, and
// returns its index. Findings keep their places and their ids.
size_t Triage(Judge& judge, const Failure& failure, std::vector<Finding>& findings);

}  // namespace lanefuzz
