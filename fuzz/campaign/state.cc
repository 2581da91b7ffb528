#include "fuzz/campaign/state.h"

#include "fuzz/triage/same_bug.h"

namespace lanefuzz {

CampaignState::CampaignState(const Report& stored)
    : tallies{stored.cases, stored.seconds, stored.kernels},
      timeline(stored.timeline),
      waiting(stored.unsorted),
      fixed(stored.fixed),
      stale(stored.stale),
      triage_seconds(stored.triage_seconds) {
  for (const Finding& bug : stored.findings) {
    findings.emplace_back(bug).also_in.clear();
    findings.insert(findings.end(), bug.also_in.begin(), bug.also_in.end());
  }
}

void CampaignState::WriteTo(Report& report) const {
  report.cases = tallies.cases;
  report.seconds = tallies.seconds;
  report.kernels = tallies.kernels;
  report.timeline = timeline;
  report.findings = ByBug(findings);
  report.unsorted = waiting;
  report.fixed = fixed;
  report.stale = stale;
  report.triage_seconds = triage_seconds;
}

size_t CampaignState::CountNew() const {
  return Report{.findings = ByBug(findings), .unsorted = waiting}.CountNew();
}

}  // namespace lanefuzz
