// Runs variations of a failing case, for the shrinker and for experiments.
#pragma once

#include <span>

#include "fuzz/triage/finding.h"
#include "testers/worker/backend.h"

namespace lanefuzz {

// Replaces `same` padding or an `auto` border by the sides that it stands for in this set-up.
void MakeSidesExplicit(Case& c, size_t setup, const Field& field);

// The case, as nearly as the type of another kernel allows.
Case Retyped(const Case& c, const Kernel& kernel);

class Trials {
 public:
  // `others` are the bugs that are accounted for: their failures say nothing about this one.
  Trials(Judge& judge, const Failure& failure, std::span<const Scope> others);

  // A failure of a lesser kind than this is taken for a pass, since this one would have shown
  // beside it. At first it is the kind of `failure`.
  void SetLeastKind(Kind kind) { least_ = kind; }

  const Kernel& kernel() const { return kernel_; }
  bool is_hang() const { return is_hang_; }

  // The first failure under as many seeds as have been asked for, or else a pass. It is a skip if
  // the kernel declines, the case is too large, or another bug explains the failure.
  Failure Run(Case c) const { return Run(kernel_, std::move(c)); }
  Failure Run(const Kernel& kernel, Case c) const;

  // Finds how often `c` fails under other seeds, and from now on tries enough of them that a
  // pass means something. Returns whether that is more than before.
  bool AdaptToData(const Case& c);

 private:
  Judge& judge_;
  const Kernel& kernel_;
  std::span<const Scope> others_;
  bool is_hang_;
  Kind least_;
  int seeds_ = 1;
};

}  // namespace lanefuzz
