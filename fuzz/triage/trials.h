// Runs variations of a failing case, for the shrinker and for experiments.
#pragma once

#include <span>

#include "fuzz/triage/finding.h"
#include "fuzz/triage/variations.h"
#include "testers/worker/backend.h"

namespace lanefuzz {

class Trials {
 public:
  // `others` are the bugs that are accounted for: their failures say nothing about this one.
  Trials(Judge& judge, const Failure& failure, std::span<const Scope> others);

  // Says in which ways this bug shows. At first that is as in `failure`.
  void Expect(std::span<const Failure> shrunk);
  // Whether this bug did not show. A mismatch hides a graver failure only by coming earlier.
  bool Passes(const Verdict& verdict) const;
  // Whether it passes although the bug would have been seen.
  bool Clears(const Verdict& verdict) const;

  const Kernel& kernel() const { return kernel_; }
  // Whether each failure takes a wait, or as long as thousands of small cases.
  bool is_costly() const { return is_costly_; }
  // Whether a case is not much more costly than the failure.
  bool Affords(const Case& c) const;

  // The first run that does not pass, under as many seeds as have been asked for, or else the last.
  // It is a skip if the kernel declines, the case is too large, or another bug would hide this one.
  Failure Run(Case c) const { return Run(kernel_, std::move(c)); }
  Failure Run(const Kernel& kernel, Case c) const;

  // Finds how often `c` fails under other seeds, and from now on tries enough of them that a
  // pass means something. Returns whether that is more than before.
  bool AdaptToData(const Case& c);

 private:
  void FindSeed(const Kernel& kernel, Failure& trial) const;

  Judge& judge_;
  const Kernel& kernel_;
  std::span<const Scope> others_;
  double cost_;
  bool is_hang_, is_costly_;
  CheckOptions options_;
  Kind least_ = Kind::kHang;
  bool shows_if_weak_ = true;
  uint32_t shows_if_unchecked_ = ~0U;
  uint32_t shows_under_ = ~0U;  // observations
  int setup_;
  int seeds_ = 1;
};

}  // namespace lanefuzz
