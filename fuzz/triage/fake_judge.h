// Kernels that exist only as a list of their faults, for tests of shrinking and triage.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "fuzz/triage/finding.h"
#include "testers/case/edit.h"
#include "testers/operators/registry.h"
#include "testers/text/predicate_text.h"
#include "testers/text/words.h"
#include "testers/worker/backend.h"

namespace lanefuzz {

struct Fault {
  std::string when;
  Kind kind = Kind::kMismatch;
  std::string kernels = "*";
  std::function<bool(const Case&)> shows = [](const Case&) { return true; };
};

class FakeJudge : public Judge {
 public:
  // The gravest fault that applies gives the verdict, as in the checker.
  explicit FakeJudge(std::vector<Fault> faults) : faults_(std::move(faults)) {
    for (const char* isa : {"avx2", "sse41", "scalar"})
      kernels_.emplace_back(KernelDeclaration{isa, "depthwise_conv", isa, Type::f32});
    for (const Fault& fault : faults_) predicates_.push_back(ParsePredicate(op(), fault.when));
  }

  static const Operator& op() { return FindOperator("depthwise_conv"); }
  const std::vector<Kernel>& kernels() const override { return kernels_; }

  Verdict Check(const Kernel& kernel, const Case& c, const CheckOptions& options = {}) override {
    return options.UnderSeeds(c, [&](const Case& seeded) { return Gravest(kernel, seeded); });
  }

  // The next of the fuzzer's cases that fails.
  Failure Draw(Random& random) {
    while (true) {
      const Kernel& kernel = random.Among(kernels_);
      const Case c = kernel.Fit(RandomCase(op(), random));
      if (Verdict verdict = Check(kernel, c); verdict.failed()) return {kernel.name(), c, verdict};
    }
  }

 private:
  Verdict Gravest(const Kernel& kernel, const Case& c) const {
    Verdict verdict;
    for (size_t f = 0; f < faults_.size(); ++f) {
      const Fault& fault = faults_[f];
      for (size_t setup = 0; setup < c.setups.size(); ++setup) {
        if (fault.kind > verdict.kind && MatchesGlob(fault.kernels, kernel.name()) &&
            Holds(predicates_[f], {c, setup}) && fault.shows(c))
          verdict = {.kind = fault.kind,
                     .summary = "fault " + std::string(f + 1, 'I'),
                     .setup = static_cast<int>(setup)};
      }
    }
    return verdict;
  }

  std::vector<Fault> faults_;
  std::vector<Predicate> predicates_;
  std::vector<Kernel> kernels_;
};

}  // namespace lanefuzz
