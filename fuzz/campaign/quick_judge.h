// Runs triage's thousands of experiments in workers without sanitizers, which allocate and fork
// faster. A thorough check, which is what a report shows, still goes to the usual ones.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "fuzz/campaign/engine.h"
#include "fuzz/triage/finding.h"

namespace lanefuzz {

class QuickJudge : public Judge {
 public:
  // `tend` is as for Backend::WhileChecking.
  QuickJudge(Backend& usual, const std::optional<Engine::Unsanitized>& unsanitized,
             std::function<void()> tend);

  // Whether the failure shows alike in both kinds of worker, and no finding of its operator takes a
  // sanitizer to see.
  bool Suits(const Failure& failure, const std::vector<Finding>& findings);

  const std::vector<Kernel>& kernels() const override { return usual_.kernels(); }
  Verdict Check(const Kernel& kernel, const Case& c, const CheckOptions& options) override;

 private:
  Backend& usual_;
  std::optional<Backend> quick_;
};

}  // namespace lanefuzz
