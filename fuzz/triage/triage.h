// Sorts failures into findings: one for each bug, however many cases and kernels show it.
#pragma once

#include <optional>
#include <vector>

#include "fuzz/triage/budgeted_judge.h"
#include "fuzz/triage/finding.h"
#include "fuzz/triage/known_bugs.h"
#include "testers/worker/backend.h"

namespace lanefuzz {

// Shrinks, spells out, and confirms the result in a fresh process. The result lies in no known
// bug that the failure does not.
Failure Minimize(Judge& judge, const Failure& failure, const std::vector<KnownBug>& known_bugs);

// A known bug as a finding, if its case still fails; nothing if it is stale.
std::optional<Finding> ConfirmKnownBug(Judge& judge, const KnownBug& bug);

// It keeps what its experiments showed, for as long as the kernels stay the same.
class Sorter {
 public:
  explicit Sorter(Judge& judge) : judge_(judge) {}

  // Counts the failure in the finding that covers it, which it widens or appends if none does, and
  // returns its index. It may append other findings that it meets, and join those that are one
  // bug. Returns nothing if the allowance ended before the failure was confirmed.
  std::optional<size_t> Sort(const Failure& failure, std::vector<Finding>& findings,
                             const Allowance& allowance = {});

  // Goes on with an unfinished finding. This one moves to the end, or turns out to be another.
  void Finish(size_t index, std::vector<Finding>& findings, const Allowance& allowance = {});

  // If the judge throws, the above end as if their allowance had. This throws it again.
  void ThrowIfStopped() const { judge_.ThrowIfStopped(); }

 private:
  std::optional<size_t> Place(const Failure& seen, std::vector<Finding>& findings);
  std::optional<size_t> Inquire(const Failure& seen, std::vector<Finding>& findings);

  BudgetedJudge judge_;
};

// Sorts one failure, with no limit of time.
size_t Triage(Judge& judge, const Failure& failure, std::vector<Finding>& findings);

}  // namespace lanefuzz
