// Varies a shrunk case one field at a time, to see which variations still fail.
#pragma once

#include <span>
#include <vector>

#include "fuzz/triage/finding.h"
#include "testers/worker/backend.h"

namespace lanefuzz {

// The value of each of an operator's terms, in the set-up that failed or the last that passed.
using TermValues = std::vector<double>;

struct Evidence {
  // Every shrunk case is added before any is varied.
  void AddShrunk(const Failure& failure);
  void AddFailure(const Failure& failure);

  std::vector<TermValues> shrunk;
  std::vector<TermValues> failing;               // with the shrunk cases
  std::vector<std::vector<TermValues>> passing;  // by the shrunk case that was varied
  Kinds kinds;
  Kind least_kind = Kind::kHang;  // of the shrunk cases
  bool all_slight = true;
  std::vector<std::string> fails_on, passes_on;  // kernels of the same operator
};

// Adds to `evidence`. Failures that one of `others` explains are left out.
void Experiment(Judge& judge, const Failure& shrunk, std::span<const Scope> others,
                Evidence& evidence);

}  // namespace lanefuzz
