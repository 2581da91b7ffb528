#include "fuzz/triage/budgeted_judge.h"

#include "testers/case/random.h"

namespace lanefuzz {
namespace {

// Asking a worker, starting one anew, and a millisecond of waiting, each in multiply-adds.
constexpr double kCostOfAsking = 2e4, kCostOfRestart = 5e5, kCostOfWaiting = 1e5;
constexpr size_t kMostRemembered = 100'000;

uint64_t KeyOf(const Kernel& kernel, const Case& c, const CheckOptions& options) {
  uint64_t key = Mix(Mix(Hash(kernel.name()), options.patience_ms), options.one_placement ? 1 : 0);
  key = Mix(key, options.seeds);
  for (const Settings& setup : c.setups) key = Mix(key, setup.Hash());
  return key;
}

}  // namespace

void BudgetedJudge::Allow(const Allowance& allowance) {
  left_ = allowance;
  is_spent_ = false;
  if (verdicts_.size() > kMostRemembered) verdicts_.clear();
}

void BudgetedJudge::ThrowIfStopped() const {
  if (stop_) std::rethrow_exception(stop_);
}

Verdict BudgetedJudge::Check(const Kernel& kernel, const Case& c, const CheckOptions& options) {
  if (options.thorough) return Recheck(kernel, c, options);
  const uint64_t key = KeyOf(kernel, c, options);
  if (const auto known = verdicts_.find(key); known != verdicts_.end()) return known->second;
  Verdict verdict = Recheck(kernel, c, options);
  verdict.wrong = std::vector<int64_t>();
  if (!is_spent_) verdicts_.emplace(key, verdict);
  return verdict;
}

Verdict BudgetedJudge::Recheck(const Kernel& kernel, const Case& c, const CheckOptions& options) {
  is_spent_ = stop_ || left_.cost <= 0 || Allowance::Clock::now() >= left_.until;
  if (is_spent_) return {Kind::kSkip};
  try {
    Verdict verdict = judge_.Check(kernel, c, options);
    const int runs = verdict.kind == Kind::kPass ? options.seeds : 1;
    left_.cost -= runs * (kCostOfAsking + CostOf(c)) + (IsFatal(verdict.kind) ? kCostOfRestart : 0);
    if (verdict.kind == Kind::kHang) left_.cost -= kCostOfWaiting * options.PatienceFor(c).count();
    return verdict;
  } catch (...) {  // held back until what was learned so far is in the findings
    stop_ = std::current_exception();
    is_spent_ = true;
    return {Kind::kSkip};
  }
}

}  // namespace lanefuzz
