#pragma once

#include <vector>

#include "testers/triage/known_bugs.h"
#include "testers/worker/backend.h"
#include "tools/report/report.h"

namespace lanefuzz {

// Brings a report's findings up to date with today's kernels, before a run. Each known bug becomes
// a finding or is stale; an earlier finding stays, or is fixed, or turns out to be a known bug.
void RefreshFindings(Judge& judge, const std::vector<KnownBug>& known_bugs, Report& report);

}  // namespace lanefuzz
