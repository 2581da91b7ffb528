#include "fuzz/triage/same_bug.h"

#include <algorithm>
#include <cstring> //DEBUG

#include "fuzz/triage/inference.h"
#include "fuzz/triage/refutation.h"
#include "fuzz/triage/trials.h"
#include "testers/text/case_line.h"  //DEBUG
#include "testers/text/predicate_text.h"

namespace lanefuzz {
namespace {

constexpr int kGapRuns = 40, kCostlyGapRuns = 10, kGapDraws = 1500, kMostProbes = 3;

// The cases that meet the joint conditions of two findings, and the conditions of neither.
struct Gap {
  int failing = 0, passing = 0;
};

// What it runs is added to the evidence.
Gap Probe(const Trials& trials, Neighbourhood& near, const Finding& a, const Finding& b,
          const Finding& joint, Evidence& evidence) {
  Gap gap;
  const int runs = trials.is_costly() ? kCostlyGapRuns : kGapRuns;
  for (int draw = 0; draw < kGapDraws && gap.failing + gap.passing < runs; ++draw) {
    const Case c = near.Draw(32);
    if (!joint.scope.HasCase(c) || a.scope.HasCase(c) || b.scope.HasCase(c) || !trials.Affords(c))
      continue;
    const Failure trial = trials.Run(c);
    Surroundings& around = evidence.around[draw % evidence.around.size()];
    if (std::ranges::any_of(joint.bases, [&](auto& basis) { return LookAlike(basis, trial); })) {
      ++gap.failing;
      around.failing.emplace_back(trial);
    } else if (trials.Passes(trial.verdict) && !trial.verdict.weak) {
      ++gap.passing;
      around.passing.emplace_back(trial);
    }
  }
  return gap;
}

bool InvolveTheSame(const Surroundings& a, const Surroundings& b) {
  const size_t common =
      std::ranges::count_if(a.involved, [&](const Field* f) { return b.involved.contains(f); });
  return 3 * common > a.involved.size() + b.involved.size();
}

bool LeavesPasses(const Finding& finding, const Surroundings& around) {
  const auto admitted = std::ranges::count_if(
      around.passing, [&](auto& values) { return MeetsAll(finding.scope.predicates[0], values); });
  return 4 * admitted > std::ssize(around.passing);
}

bool AnyLookAlike(const Finding& a, const Finding& b) {
  return std::find_first_of(a.bases.begin(), a.bases.end(), b.bases.begin(), b.bases.end(),
                            LookAlike) != a.bases.end();
}

// Whether a shrunk case of `a` meets the conditions of `b`, in the terms of its own operator.
bool MeetsConditionsOf(const Finding& a, const Finding& b) {
  try {
    const Predicate theirs = ParsePredicate(*a.scope.op, FormatPredicate(b.scope.predicates[0]));
    return !theirs.empty() &&
           std::ranges::any_of(a.bases, [&](const Failure& f) { return Matches(theirs, f.c); });
  } catch (const BadInput&) {
    return false;  // it has no such term
  }
}

bool IsSameBugInAnotherOperator(const Finding& a, const Finding& b) {
  if (a.example.c.op == b.example.c.op || a.bases.empty() || b.bases.empty()) return false;
  const Site& site = a.example.verdict.symptom.site;
  if (LookAlike(a.example, b.example) && site != Site{} && site == b.example.verdict.symptom.site)
    return true;
  return !a.IsUnfinished() && !b.IsUnfinished() && AnyLookAlike(a, b) && MeetsConditionsOf(a, b) &&
         MeetsConditionsOf(b, a);
}

}  // namespace

bool ShareAKernel(const Finding& a, const Finding& b) {
  const std::vector<std::string>& kernels = a.scope.kernels;
  return std::any_of(kernels.begin(), kernels.end(), [&](auto& k) { return b.scope.HasKernel(k); });
}

std::optional<Finding> AsOneBug(Judge& judge, const std::vector<Finding>& findings, size_t first,
                                size_t second) {
  const Finding &a = findings[first], &b = findings[second];
  if (!a.IsExplained() || !b.IsExplained() || a.scope.op != b.scope.op) return std::nullopt;
  const std::vector<Scope> others = ExtentsBeside(findings, &a, &b);
  // So far the first has hidden its own kernels from the second.
  Finding seen = b;
  TrySiblings(judge, others, seen);
  if (!ShareAKernel(a, seen)) return std::nullopt;

  Finding joint = a;
  joint.bases.insert(joint.bases.end(), b.bases.begin(), b.bases.end());
  joint.scope.kinds.Add(b.scope.kinds);
  joint.hits += b.hits;
  joint.avoided += b.avoided;
  Evidence evidence = Experiment(judge, joint.bases, others);
  Conclude(evidence, joint);
  const bool alike = AnyLookAlike(a, b);
  const Surroundings of_a = evidence.around.front(), of_b = evidence.around.back();

  Trials trials(judge, joint.bases.back(), others);
  trials.SetLeastKind(LeastKind(joint.bases));
  trials.AdaptToData(joint.bases.back().c);
  Neighbourhood near(trials.kernel(), joint.bases);
  near.Attend(a.scope.predicates[0]);
  near.Attend(b.scope.predicates[0]);
  Gap gap;
  for (int probe = 0; probe < kMostProbes; ++probe) {
    gap = Probe(trials, near, a, b, joint, evidence);
    const std::vector<Predicate> before = joint.scope.predicates;
    Conclude(evidence, joint);
    if (joint.scope.predicates == before) break;
  }
  const Predicate& both = joint.scope.predicates[0];
  const bool nested = both == a.scope.predicates[0] || both == b.scope.predicates[0];
  const bool r1 = gap.passing == 0 && (alike || !both.empty()) && (gap.failing >= 4 || alike || nested);
  const bool r2 = !both.empty() && gap.failing >= 4 && 2 * gap.failing >= gap.passing;
  const bool kin = alike && InvolveTheSame(of_a, of_b);
  const bool r3 = kin && (LeavesPasses(a, of_a) || LeavesPasses(b, of_b));
  const bool r4 = kin && !r3 && std::ranges::any_of(findings, [&](const Finding& c) {
    return &c != &a && &c != &b && c.IsExplained() && c.scope.op == a.scope.op && AnyLookAlike(c, b) &&
           InvolveTheSame(Experiment(judge, std::span(c.bases).first(1), {}).around[0], of_b);
  });
  const bool r5 = kin && gap.failing >= 2;
  const char* on = getenv("RULES") ? getenv("RULES") : "12345";
  const bool same = (r1 && strchr(on, '1')) || (r2 && strchr(on, '2')) || (r3 && strchr(on, '3')) || (r4 && strchr(on, '4')) || (r5 && strchr(on, '5'));
  if (getenv("TRIAGE_DEBUG")) fmt::print(stderr, "  same={} {:d}{:d}{:d}{:d}{:d} alike={} kin={} gap {}F {}P  [{}] + [{}] = [{}]\n", same, r1,r2,r3,r4,r5, alike, kin, gap.failing, gap.passing, FormatPredicate(a.scope.predicates[0]), FormatPredicate(b.scope.predicates[0]), FormatPredicate(both)); //DEBUG
  if (!same) return std::nullopt;
  TrySiblings(judge, others, joint);
  return joint;
}

std::vector<Finding> ByBug(const std::vector<Finding>& findings) {
  std::vector<Finding> bugs;
  for (const Finding& finding : findings) {
    const auto is_same = [&](const Finding& f) { return IsSameBugInAnotherOperator(f, finding); };
    const auto bug = std::find_if(bugs.begin(), bugs.end(), [&](const Finding& f) {
      return is_same(f) || std::any_of(f.also_in.begin(), f.also_in.end(), is_same);
    });
    (bug != bugs.end() ? bug->also_in : bugs).push_back(finding);
  }
  return bugs;
}

}  // namespace lanefuzz
