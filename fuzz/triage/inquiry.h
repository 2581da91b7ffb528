// Follows one confirmed failure until every condition that it led to has stood up to refutation.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "fuzz/triage/budgeted_judge.h"
#include "fuzz/triage/experiments.h"

namespace lanefuzz {

// A failure is shrunk and explained, and then joins a finding or starts one. A counterexample to
// the conditions is treated in the same way, since it may be of this bug or of another.
class Inquiry {
 public:
  Inquiry(BudgetedJudge& judge, std::vector<Finding>& findings)
      : judge_(judge), findings_(findings), before_(findings) {}

  // Returns the index of the failure's finding, which is unfinished if the judge is spent. Of two
  // findings that turn out to be one, the earlier stays.
  size_t Run(const Failure& failure);

 private:
  void Add(const Failure& shrunk, const Failure& original);
  bool Explain(Finding& finding);
  size_t JoinAll(size_t changed);
  std::optional<Failure> NextSuspect();
  void DropRefuted(Finding& finding);
  size_t GiveUp(const Failure& failure, const Failure& smallest, bool is_shrunk);

  BudgetedJudge& judge_;
  std::vector<Finding>& findings_;
  const std::vector<Finding> before_;
  std::set<std::string> untested_;  // the findings whose conditions have yet to stand up
  std::vector<Failure> suspects_;   // failures that may belong to no finding
};

// Spells a shrunk failure out, and confirms it in a fresh process. Falls back on a less shrunk one.
Failure Present(Judge& judge, const Failure& shrunk, const Failure& original);

}  // namespace lanefuzz
