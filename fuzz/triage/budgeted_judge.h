// The judge that triage asks. It remembers verdicts, so an experiment is paid for once however
// often it is read, and it stops running kernels when its budget or its time is spent.
#pragma once

#include <chrono>
#include <exception>
#include <unordered_map>

#include "testers/case/ladder.h"
#include "testers/worker/backend.h"

namespace lanefuzz {

struct Allowance {
  using Clock = std::chrono::steady_clock;

  double cost = 1e10;  // a hundred real layers, or half a million small cases
  Clock::time_point until = Clock::time_point::max();
};

class BudgetedJudge : public Judge {
 public:
  explicit BudgetedJudge(Judge& judge) : judge_(judge) {}

  void Allow(const Allowance& allowance);
  // Whether a check has been refused since then. A refusal is a skip.
  bool is_spent() const { return is_spent_; }
  // Throws what the other judge threw, if it has. Every check has been refused since.
  void ThrowIfStopped() const;

  const std::vector<Kernel>& kernels() const override { return judge_.kernels(); }
  // Only a thorough check is sure to be run, and to list the wrong outputs.
  Verdict Check(const Kernel& kernel, const Case& c, const CheckOptions& options) override;
  // Runs the case whatever is remembered.
  Verdict Recheck(const Kernel& kernel, const Case& c, const CheckOptions& options = {});

 private:
  Judge& judge_;
  Allowance left_;
  bool is_spent_ = false;
  std::exception_ptr stop_;
  std::unordered_map<uint64_t, Verdict> verdicts_;
};

}  // namespace lanefuzz
