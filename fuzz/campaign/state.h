// What a campaign works on. Its report is a view of this, from which a later run rebuilds it.
#pragma once

#include <string>
#include <vector>

#include "fuzz/campaign/tally.h"
#include "fuzz/report/report.h"

namespace lanefuzz {

struct CampaignState {
  explicit CampaignState(const Report& stored);

  // Fills in all but the members that describe the run. Findings of several operators that are one
  // bug become one entry.
  void WriteTo(Report& report) const;
  // The entries that would make the run exit 1.
  size_t CountNew() const;

  Tallies tallies;
  std::vector<Sample> timeline;
  std::vector<Finding> findings;  // each of one operator, as triage and the engines need them
  std::vector<Failure> waiting;   // to be sorted
  std::vector<Finding> fixed;
  std::vector<std::string> stale;
  double triage_seconds;
};

}  // namespace lanefuzz
