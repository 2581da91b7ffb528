#include "fuzz/triage/inquiry.h"

#include <algorithm>

#include "fuzz/triage/inference.h"
#include "fuzz/triage/lengths.h"
#include "fuzz/triage/refutation.h"
#include "fuzz/triage/same_bug.h"
#include "fuzz/triage/shrink.h"

namespace lanefuzz {
namespace {

constexpr int kMostRounds = 20;

void DropBroken(const Case& counterexample, Finding& finding) {
  std::erase_if(finding.scope.predicates[0],
                [&](const Condition& c) { return !Matches({c}, counterexample); });
}

}  // namespace

Failure Present(Judge& judge, const Failure& shrunk, const Failure& original) {
  for (Failure failure : {SpellOut(judge, shrunk), shrunk}) {
    failure.verdict = judge.Check(*judge.FindKernel(failure.kernel), failure.c, {.thorough = true});
    if (failure.verdict.failed()) return failure;
  }
  return original;
}

size_t Inquiry::Run(const Failure& failure) {
  const Failure shrunk = Shrink(judge_, failure, ExtentsBeside(findings_));
  if (judge_.is_spent()) return GiveUp(failure, shrunk, false);
  Add(shrunk, failure);
  for (int round = 1; round < kMostRounds && !judge_.is_spent(); ++round) {
    // Shrinking may slip from one bug into another. The next attempt cannot end in the same place.
    std::optional<Failure> next = NextSuspect();
    if (!next && FindCovering(findings_, failure)) break;
    if (!next) next = failure;
    Add(Shrink(judge_, *next, ExtentsBeside(findings_)), *next);
  }
  for (Finding& finding : findings_) {
    if (untested_.contains(finding.id)) DropRefuted(finding);
  }
  if (judge_.is_spent()) return GiveUp(failure, shrunk, true);
  if (const std::optional<size_t> covering = FindCovering(findings_, failure)) return *covering;
  const auto home = std::ranges::find_if(findings_, [&](const Finding& f) {
    return f.IsExplained() && std::ranges::count(f.bases, shrunk.c, &Failure::c) > 0;
  });
  DropBroken(failure.c, *home);
  return home - findings_.begin();
}

void Inquiry::Add(const Failure& shrunk, const Failure& original) {
  Finding& fresh = findings_.emplace_back(Finding{.id = MakeId(shrunk), .bases = {shrunk}});
  Explain(fresh);
  Finding& changed = findings_[JoinAll(findings_.size() - 1)];
  if (changed.example.kernel.empty()) {
    changed.example = Present(judge_, shrunk, original);
    changed.id = MakeId(changed.example);
  }
  untested_.insert(changed.id);
  std::ranges::copy(FailuresAtOtherLengths(judge_, changed, original),
                    std::back_inserter(suspects_));
  // Earlier experiments may have run into the bug that is only now accounted for.
  std::vector<std::string> blurred;
  for (const Finding& other : findings_) {
    if (&other != &changed && other.IsExplained() && other.scope.op == changed.scope.op &&
        ShareAKernel(other, changed) && !changed.scope.HasCase(other.bases[0].c))
      blurred.push_back(other.id);
  }
  for (const std::string& id : blurred) {
    const auto other = std::ranges::find(findings_, id, &Finding::id);
    if (other != findings_.end() && Explain(*other)) JoinAll(other - findings_.begin());
  }
}

// Returns whether its conditions have changed.
bool Inquiry::Explain(Finding& finding) {
  const std::vector<Scope> others = ExtentsBeside(findings_, &finding);
  const std::vector<Predicate> before = finding.scope.predicates;
  const Evidence evidence = Experiment(judge_, finding.bases, others);
  Conclude(evidence, finding);
  TrySiblings(judge_, others, finding);
  if (finding.scope.predicates != before) untested_.insert(finding.id);
  std::ranges::copy_if(evidence.failures, std::back_inserter(suspects_),
                       [&](const Failure& f) { return !finding.scope.Covers(f); });
  return finding.scope.predicates != before;
}

// A finding that has grown may take in one that it did not before. Returns where it ends up.
size_t Inquiry::JoinAll(size_t changed) {
  while (std::optional<Union> found = FindSameBug(judge_, findings_, changed)) {
    changed = found->earlier;
    untested_.insert(found->joint.id);
    findings_[changed] = std::move(found->joint);
    findings_.erase(findings_.begin() + found->later);
  }
  return changed;
}

std::optional<Failure> Inquiry::NextSuspect() {
  const auto take = [&]() -> std::optional<Failure> {
    std::erase_if(suspects_, [&](const Failure& f) { return FindCovering(findings_, f); });
    std::ranges::stable_sort(suspects_, std::greater(), [](auto& f) { return CostOf(f.c); });
    while (!suspects_.empty()) {
      Failure suspect = std::move(suspects_.back());
      suspects_.pop_back();
      if (judge_.Recheck(*judge_.FindKernel(suspect.kernel), suspect.c).failed()) return suspect;
    }
    return std::nullopt;
  };
  std::optional<Failure> next = take();
  for (auto finding = findings_.begin(); finding != findings_.end() && !next; ++finding) {
    if (!untested_.contains(finding->id)) continue;
    suspects_ = Counterexamples(judge_, *finding, ExtentsBeside(findings_, &*finding));
    next = take();
    if (!next) untested_.erase(finding->id);
  }
  return next;
}

// What there was no round left for costs the conditions that it breaks.
void Inquiry::DropRefuted(Finding& finding) {
  const std::vector<Scope> others = ExtentsBeside(findings_, &finding);
  for (Predicate before; before != finding.scope.predicates[0];) {
    before = finding.scope.predicates[0];
    for (const Failure& failure : Counterexamples(judge_, finding, others)) {
      if (finding.scope.HasSymptom(failure.verdict)) DropBroken(failure.c, finding);
    }
  }
}

// Conditions that were not tested to the end are not to be printed, so all goes back to how it was.
// The judge remembers, and a later inquiry soon gets as far.
size_t Inquiry::GiveUp(const Failure& failure, const Failure& smallest, bool is_shrunk) {
  const Failure& example = smallest.c == failure.c ? failure : smallest;
  findings_ = before_;
  Finding finding{.id = MakeId(example),
                  .example = example,
                  .scope = {failure.c.op, {failure.kernel}},
                  .bases = {smallest, failure},
                  .unshrunk = !is_shrunk};
  finding.scope.kinds.Add(failure.verdict.kind);
  findings_.push_back(std::move(finding));
  return findings_.size() - 1;
}

}  // namespace lanefuzz
