// Scores a campaign's findings against the bugs that are truly there.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "fuzz/triage/finding.h"

namespace lanefuzz::bench {

// A case that no campaign has seen.
struct FreshCase {
  const Case* c;
  std::set<std::string> bugs;  // that it fails by; none if it passes
};

struct Truth {
  std::set<std::string> met;  // the bugs that must have a finding
  std::function<std::set<std::string>(const Failure&)> causes;
  // Of the finding's operator.
  std::function<std::vector<FreshCase>(const Finding&)> fresh_cases;
};

struct Score {
  int runs = 0, right_runs = 0;  // in which a bug was met; with one finding for each
  int bugs = 0, findings = 0;
  int conditions = 0, true_conditions = 0;
  double passing = 0, ruled_out = 0;  // fresh cases
  std::string remarks;                // a line for each thing that is wrong

  void Add(const Score& other);
};

Score ScoreRun(const std::vector<Finding>& findings, const Truth& truth);

}  // namespace lanefuzz::bench
