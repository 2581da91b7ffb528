// Varies shrunk cases one field at a time, to see which variations still fail.
#pragma once

#include <algorithm>
#include <memory>
#include <set>
#include <span>
#include <vector>

#include "fuzz/triage/finding.h"
#include "testers/worker/backend.h"

namespace lanefuzz {

// The value of each of an operator's terms, in the set-up that failed or the last that passed.
class TermValues {
 public:
  explicit TermValues(const Failure& trial);
  double operator[](const Term& term) const { return values_[(&term - terms_) * step_]; }

  // Stores them term by term. Inference reads a few terms of them all, thousands of times.
  static void Transpose(const std::vector<TermValues*>& all, size_t terms);

 private:
  const Term* terms_;
  std::shared_ptr<double[]> values_;  // copies share them
  ptrdiff_t step_ = 1;
};

// The variations of one shrunk case.
struct Surroundings {
  std::vector<TermValues> failing;  // with the symptom of a shrunk case
  std::vector<TermValues> passing;
  std::set<const Field*> involved;  // a change to one of these alone can make it pass
};

struct Evidence {
  std::vector<TermValues> shrunk;
  std::vector<Surroundings> around;  // some of them
  // Passes further away. Some condition would fit any few of them, so they suggest none.
  std::vector<TermValues> distant;
  std::vector<Failure> failures;  // of any symptom

  // These visit the shrunk cases too.
  bool AllFailing(const auto& meet) const {
    return std::ranges::all_of(shrunk, meet) && std::ranges::all_of(around, [&](auto& near) {
             return std::ranges::all_of(near.failing, meet);
           });
  }
  void ForEachFailing(const auto& visit) const {
    std::ranges::for_each(shrunk, visit);
    for (const Surroundings& near : around) std::ranges::for_each(near.failing, visit);
  }
};

// Whether two failures show in the same way, as far as that does not depend on the case.
bool LookAlike(const Failure& a, const Failure& b);

// Failures that one of `others` explains are left out.
Evidence Experiment(Judge& judge, std::span<const Failure> shrunk, std::span<const Scope> others);

// Runs the finding's shrunk cases on the operator's other kernels, and lists those in it.
void TrySiblings(Judge& judge, std::span<const Scope> others, Finding& finding);

}  // namespace lanefuzz
