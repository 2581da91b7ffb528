#pragma once

#include <vector>

#include "fuzz/campaign/state.h"
#include "fuzz/triage/known_bugs.h"
#include "testers/worker/backend.h"

namespace lanefuzz {

// Null if today's plug-in no longer has it, for the case's operator and type.
const Kernel* KernelOf(const Judge& judge, const Failure& failure);

// Brings a campaign's findings up to date with today's kernels, before a run. Each known bug
// becomes a finding or is stale; an earlier finding stays, or is fixed, or turns out to be a known
// bug.
void RefreshFindings(Judge& judge, const std::vector<KnownBug>& known_bugs, CampaignState& state);

}  // namespace lanefuzz
