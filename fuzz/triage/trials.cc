#include "fuzz/triage/trials.h"

#include <algorithm>

#include "testers/case/edit.h"
#include "testers/case/validity.h"

namespace lanefuzz {
namespace {

// Every step of shrinking a hang waits this long. The result is confirmed with the usual patience.
constexpr int64_t kHangPatienceMs = 20;
constexpr int64_t kOtherPatienceMs = 200;

void SetSeed(Case& c, int32_t seed) {
  for (Settings& setup : c.setups) setup.Set(fields::kSeed, seed);
}

}  // namespace

void MakeSidesExplicit(Case& c, size_t setup, const Field& field) {
  const Case before = c;
  const Facts facts(before, setup);
  for (const Term& term : c.op->terms) {
    if (term.is_slot && term.field == &field && term.slot != kAutomaticSlot)
      SetSlot(c, setup, field, term.slot, facts[term]);
  }
}

Case Retyped(const Case& c, const Kernel& kernel) {
  return Edited(c, [&](Case& edited) {
    for (Settings& setup : edited.setups) setup.Set(fields::kType, kernel.declared.type);
  });
}

Trials::Trials(Judge& judge, const Failure& failure, std::span<const Scope> others)
    : judge_(judge),
      kernel_(*judge.FindKernel(failure.kernel)),
      others_(others),
      is_hang_(failure.verdict.kind == Kind::kHang),
      least_(failure.verdict.kind) {}

Failure Trials::Run(const Kernel& kernel, Case c) const {
  Failure trial{kernel.name(), std::move(c), {Kind::kSkip}};
  try {
    Validate(trial.c);
  } catch (const BadInput&) {
    return trial;
  }
  bool weak = true;
  for (int attempt = 0; attempt < seeds_; ++attempt) {
    if (attempt > 0) SetSeed(trial.c, attempt);
    trial.verdict = judge_.Check(kernel, trial.c, {is_hang_ ? kHangPatienceMs : kOtherPatienceMs});
    const Kind kind = trial.verdict.kind;
    if (IsFailure(kind) && !IsFatal(kind) && kind < least_) trial.verdict = {};
    if (trial.verdict.kind != Kind::kPass) break;
    trial.verdict.weak = weak = weak && trial.verdict.weak;
  }
  const bool impatient = trial.verdict.kind == Kind::kHang && !is_hang_;
  if (impatient || std::any_of(others_.begin(), others_.end(),
                               [&](const Scope& s) { return s.Covers(trial); })) {
    trial.verdict = {Kind::kSkip};
  }
  return trial;
}

bool Trials::AdaptToData(const Case& c) {
  constexpr int kSamples = 8;
  // A large case is too slow to repeat, and has enough elements to fail under any seed.
  if (is_hang_ || Measure(c).work > 1 << 20) return false;
  const int before = std::exchange(seeds_, 1);
  int failures = 0;
  Case sample = c;
  for (int i = 0; i < kSamples; ++i) {
    SetSeed(sample, 1000 + i);
    failures += Run(sample).verdict.kind != Kind::kPass ? 1 : 0;
  }
  seeds_ = std::max(before, failures == kSamples ? 1 : 5 * kSamples / std::max(failures, 1));
  return seeds_ > before;
}

}  // namespace lanefuzz
