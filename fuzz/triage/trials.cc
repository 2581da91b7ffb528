#include "fuzz/triage/trials.h"

#include <algorithm>
#include <cmath>

#include "fuzz/triage/budgeted_judge.h"
#include "fuzz/triage/experiments.h"
#include "testers/case/edit.h"
#include "testers/case/validity.h"

namespace lanefuzz {
namespace {

// Every step of shrinking a hang waits this long. The result is confirmed with the usual patience.
constexpr int64_t kHangPatienceMs = 20;
constexpr int64_t kOtherPatienceMs = 200;
constexpr double kCostly = 1 << 21;

}  // namespace

Trials::Trials(Judge& judge, const Failure& failure, std::span<const Scope> others)
    : judge_(judge),
      kernel_(*judge.FindKernel(failure.kernel)),
      others_(others),
      cost_(CostOf(failure.c)),
      is_hang_(failure.verdict.kind == Kind::kHang),
      is_costly_(is_hang_ || cost_ > kCostly),
      options_{is_hang_ ? kHangPatienceMs : kOtherPatienceMs},
      setup_(failure.verdict.setup) {
  Expect({&failure, 1});
  // A failure may be slow itself, as is an abort that first prints a backtrace.
  if (!is_hang_ && judge.Check(kernel_, failure.c, options_).kind == Kind::kHang) {
    options_ = {};
    is_costly_ = true;
  }
  // Which side a read strays to may depend on the case. Other failures show under any placement.
  if (!is_costly_ && failure.verdict.kind != Kind::kBadRead) {
    options_.one_placement = true;
    options_.one_placement =
        LookAlike(failure, {failure.kernel, failure.c, judge.Check(kernel_, failure.c, options_)});
  }
}

void Trials::Expect(std::span<const Failure> shrunk) {
  for (const Failure& failure : shrunk) {
    least_ = std::min(least_, failure.verdict.kind);
    if (failure.verdict.kind != Kind::kMismatch) continue;
    shows_if_weak_ = shows_if_weak_ && failure.verdict.weak;
    shows_if_unchecked_ &= failure.verdict.unchecked;
    shows_under_ &= failure.verdict.observations;
  }
}

bool Trials::Passes(const Verdict& verdict) const {
  const Kind kind = verdict.kind;
  return kind == Kind::kPass ||
         (kind == Kind::kMismatch && kind < least_ && verdict.setup >= setup_);
}

// A clamp or an infinity may cover a wrong value, unless the bug needs one. So may an output that
// is not checked.
bool Trials::Clears(const Verdict& verdict) const {
  constexpr uint32_t kCovers = kClampBindsOnPart | kNonFiniteOutput;
  return Passes(verdict) && (shows_if_weak_ || !verdict.weak) &&
         (verdict.unchecked & ~shows_if_unchecked_) == 0 &&
         (verdict.observations & kCovers & ~shows_under_) == 0;
}

bool Trials::Affords(const Case& c) const {
  return CostOf(c) <= std::max(std::clamp(64 * cost_, 1e5, kCostly), 3 * cost_);
}

// Runs one seed at a time, and leaves the trial at the first that fails.
void Trials::FindSeed(const Kernel& kernel, Failure& trial) const {
  bool weak = true;
  for (int attempt = 0; attempt < seeds_; ++attempt) {
    if (attempt > 0) SetSlot(trial.c, 0, fields::kSeed, 0, attempt);
    trial.verdict = judge_.Check(kernel, trial.c, options_);
    if (!Passes(trial.verdict)) break;
    trial.verdict.weak = weak = weak && trial.verdict.weak;
  }
}

Failure Trials::Run(const Kernel& kernel, Case c) const {
  Failure trial{kernel.name(), std::move(c), {Kind::kSkip}};
  try {
    Validate(trial.c);
  } catch (const BadInput&) {
    return trial;
  }
  CheckOptions all = options_;
  all.seeds = seeds_;
  trial.verdict = judge_.Check(kernel, trial.c, all);
  if (seeds_ > 1 && trial.verdict.failed()) FindSeed(kernel, trial);
  if (trial.verdict.kind == Kind::kHang && !is_hang_) trial.verdict = {Kind::kSkip};  // impatience
  if (std::any_of(others_.begin(), others_.end(), [&](const Scope& s) { return s.Covers(trial); }))
    trial.verdict = {Passes(trial.verdict) ? Kind::kPass : Kind::kSkip};
  return trial;
}

bool Trials::AdaptToData(const Case& c) {
  constexpr int kSamples = 8;
  // A large case is too slow to repeat, and has enough elements to fail under any seed.
  if (options_.patience_ms != kOtherPatienceMs || CostOf(c) > kCostly) return false;
  const int before = std::exchange(seeds_, 1);
  int failures = 0;
  Case sample = c;
  for (int i = 0; i < kSamples; ++i) {
    SetSlot(sample, 0, fields::kSeed, 0, 1000 + i);
    failures += Passes(Run(sample).verdict) ? 0 : 1;
  }
  // If a seed is a little less likely to fail than it seemed, all pass once in 400 times.
  const double chance = std::max(failures, 1) / (kSamples + 1.0);
  const int enough = static_cast<int>(std::ceil(-std::log(400) / std::log1p(-chance)));
  seeds_ = std::max(before, failures == kSamples ? 1 : enough);
  return seeds_ > before;
}

}  // namespace lanefuzz
