#include "fuzz/triage/same_bug.h"

#include <algorithm>
#include <utility>

#include "fuzz/triage/inference.h"
#include "fuzz/triage/lengths.h"
#include "fuzz/triage/trials.h"
#include "testers/text/predicate_text.h"

namespace lanefuzz {
namespace {

constexpr int kGapRuns = 40, kCostlyGapRuns = 10, kGapDraws = 1000, kMostProbes = 3;

// The cases that meet the joint conditions of two findings, and the conditions of neither. Between
// two bugs they pass. Between two parts of one bug they fail.
struct Gap {
  int failing = 0, passing = 0;

  double ShareFailing() const { return passing == 0 ? 1 : 1.0 * failing / (failing + passing); }
};

// What it runs is added to the evidence.
Gap Probe(const Trials& trials, Neighbourhood& near, const Finding& a, const Finding& b,
          const Finding& joint, Evidence& evidence) {
  Gap gap;
  const int runs = trials.is_costly() ? kCostlyGapRuns : kGapRuns;
  for (int draw = 0; draw < kGapDraws && gap.failing + gap.passing < runs; ++draw) {
    const Case c = near.Draw(draw % 2 == 0 ? 32 : 4);
    if (!joint.scope.HasCase(c) || a.scope.HasCase(c) || b.scope.HasCase(c) || !trials.Affords(c))
      continue;
    const Failure trial = trials.Run(c);
    if (std::ranges::any_of(joint.bases, [&](auto& basis) { return LookAlike(basis, trial); })) {
      ++gap.failing;
      evidence.around[draw % evidence.around.size()].failing.emplace_back(trial);
    } else if (trials.Clears(trial.verdict)) {
      ++gap.passing;
      evidence.distant.emplace_back(trial);
    }
  }
  return gap;
}

bool AnyLookAlike(const Finding& a, const Finding& b) {
  return std::ranges::find_first_of(a.bases, b.bases, LookAlike) != a.bases.end();
}

bool Asserts(const Finding& f) { return !f.bases[0].verdict.symptom.message.empty(); }

// Each is known to pass on the kernel of the other.
bool AreOfDifferentKernels(const Finding& a, const Finding& b) {
  const auto spares = [](const Finding& one, const Finding& other) {
    return std::ranges::count(one.passes_on, other.bases[0].kernel) > 0;
  };
  return spares(a, b) && spares(b, a) && !ShareAKernel(a, b) && !DifferByLength(a, b);
}

// It takes several fields to make something that no condition can express.
bool InvolveTheSame(const Surroundings& a, const Surroundings& b) {
  const size_t common =
      std::ranges::count_if(a.involved, [&](const Field* f) { return b.involved.contains(f); });
  return common >= 2 && 3 * common > a.involved.size() + b.involved.size();
}

bool IsInexact(const Finding& finding, const Surroundings& around) {
  return std::ranges::count_if(around.passing, [&](const TermValues& values) {
           return MeetsAll(finding.scope.predicates[0], values);
         }) >= 3;
}

// Whether the joint conditions still account for most of the passes that the two parts do.
bool KeepsExplanation(const Finding& a, const Finding& b, const Finding& joint,
                      const Evidence& evidence) {
  int had = 0, kept = 0;
  for (const Surroundings& near : evidence.around) {
    for (const TermValues& values : near.passing) {
      const auto admits = [&](const Finding& f) { return MeetsAll(f.scope.predicates[0], values); };
      had += admits(a) || admits(b) ? 0 : 1;
      kept += admits(joint) ? 0 : 1;
    }
  }
  return 3 * kept >= 2 * had;
}

// Settles the joint conditions, and measures the gap that they leave.
Gap MeasureGap(Trials trials, const Finding& a, const Finding& b, Finding& joint,
               Evidence& evidence) {
  trials.Expect(joint.bases);
  trials.AdaptToData(joint.bases.back().c);
  Neighbourhood near(trials.kernel(), joint.bases);
  near.Attend(a.scope.predicates[0]);
  near.Attend(b.scope.predicates[0]);
  Conclude(evidence, joint);
  Gap gap;
  for (const Finding* part : {&a, &b}) {
    const Predicate& own = part->scope.predicates[0];
    if (evidence.AllFailing([&](const TermValues& values) { return MeetsAll(own, values); })) {
      joint.scope.predicates = {own};
      return gap;
    }
  }
  for (int probe = 0; probe < kMostProbes; ++probe) {
    gap = Probe(trials, near, a, b, joint, evidence);
    const Predicate before = joint.scope.predicates[0];
    if (gap.failing > 0 || (gap.passing > 0 && !before.empty())) Conclude(evidence, joint);
    if (joint.scope.predicates[0] == before) break;
  }
  return gap;
}

// If they are one bug, widens `joint` from `a` to hold both, and returns how much of the gap fails.
std::optional<double> Unite(Judge& judge, std::span<const Scope> others, const Finding& a,
                            const Finding& b, Finding& joint) {
  // A stray pointer shows in many ways on one kernel. An assertion shows in one.
  const bool look_alike = AnyLookAlike(a, b);
  const bool by_length = DifferByLength(a, b);
  if (!by_length && !look_alike && (Asserts(a) || Asserts(b) || !ShareAKernel(a, b)))
    return std::nullopt;

  joint.bases.insert(joint.bases.end(), b.bases.begin(), b.bases.end());
  joint.scope.kinds.Add(b.scope.kinds);
  joint.hits += b.hits;
  joint.avoided += b.avoided;
  Evidence evidence = Experiment(judge, joint.bases, others);
  if (by_length) return Conclude(evidence, joint), 1;
  const Gap gap = MeasureGap({judge, joint.bases.back(), others}, a, b, joint, evidence);
  const double share = gap.ShareFailing();

  const Surroundings &of_a = evidence.around.front(), &of_b = evidence.around.back();
  const bool are_kin = InvolveTheSame(of_a, of_b) && KeepsExplanation(a, b, joint, evidence);
  const bool gap_fails = gap.failing >= 2;
  // No conditions can close the gap in a bug that they cannot express.
  const bool is_inexact = IsInexact(a, of_a) || IsInexact(b, of_b);
  const bool is_nested =
      joint.scope.predicates == a.scope.predicates || joint.scope.predicates == b.scope.predicates;
  // A finding with no conditions holds every other, which is no sign of a common cause.
  if (!look_alike && is_inexact && joint.scope.predicates[0].empty()) return std::nullopt;
  bool is_same = share >= 0.8 && (is_nested || gap.failing >= 4);
  if (look_alike) {
    is_same = share >= 0.6 || (are_kin && (gap_fails || is_inexact));
  } else if (a.scope.kinds.Overlaps(b.scope.kinds)) {  // such as a mismatch and a stray read
    is_same = is_same || gap.passing == 0 || (are_kin && gap_fails && is_inexact);
  }
  return is_same ? std::optional(share) : std::nullopt;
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

bool HaveTheSameConditions(const Finding& a, const Finding& b) {
  return a.IsExplained() && b.IsExplained() && AnyLookAlike(a, b) && MeetsConditionsOf(a, b) &&
         MeetsConditionsOf(b, a);
}

bool HaveTheSameSite(const Finding& a, const Finding& b) {
  const Site& site = a.example.verdict.symptom.site;
  return !a.bases.empty() && !b.bases.empty() && LookAlike(a.example, b.example) &&
         site != Site{} && site == b.example.verdict.symptom.site;
}

// Moves each finding into the first earlier bug that it repeats, and that lacks its operator.
void Gather(std::vector<Finding>& bugs, bool (*repeats)(const Finding&, const Finding&)) {
  const auto any_pair = [](const Finding& a, const Finding& b, const auto& test) {
    const auto with = [&](const Finding& x) {
      return test(x, b) || std::ranges::any_of(b.also_in, [&](auto& y) { return test(x, y); });
    };
    return with(a) || std::ranges::any_of(a.also_in, with);
  };
  const auto share_an_operator = [](auto& a, auto& b) { return a.example.c.op == b.example.c.op; };
  for (auto later = bugs.begin(); later != bugs.end();) {
    const auto home = std::find_if(bugs.begin(), later, [&](const Finding& bug) {
      return !any_pair(bug, *later, share_an_operator) && any_pair(bug, *later, repeats);
    });
    if (home == later) {
      ++later;
      continue;
    }
    const std::vector<Finding> more = std::exchange(later->also_in, {});
    home->also_in.push_back(*later);
    home->also_in.insert(home->also_in.end(), more.begin(), more.end());
    later = bugs.erase(later);
  }
}

}  // namespace

bool ShareAKernel(const Finding& a, const Finding& b) {
  const std::vector<std::string>& kernels = a.scope.kernels;
  return std::any_of(kernels.begin(), kernels.end(), [&](auto& k) { return b.scope.HasKernel(k); });
}

std::optional<Union> FindSameBug(Judge& judge, const std::vector<Finding>& findings, size_t index) {
  const Finding& changed = findings[index];
  std::optional<Union> best;
  double best_share = -1;
  for (size_t i = 0; i < findings.size() && best_share < 1; ++i) {
    if (i == index || !findings[i].IsExplained() || findings[i].scope.op != changed.scope.op ||
        AreOfDifferentKernels(findings[i], changed))
      continue;
    Union pair{std::min(i, index), std::max(i, index), findings[std::min(i, index)]};
    const Finding &a = findings[pair.earlier], &b = findings[pair.later];
    const std::optional<double> share =
        Unite(judge, ExtentsBeside(findings, &a, &b), a, b, pair.joint);
    if (share && *share > best_share) best = std::move(pair), best_share = *share;
  }
  if (!best) return std::nullopt;
  TrySiblings(judge, ExtentsBeside(findings, &findings[best->earlier], &findings[best->later]),
              best->joint);
  return best;
}

std::vector<Finding> ByBug(const std::vector<Finding>& findings) {
  std::vector<Finding> bugs = findings;
  Gather(bugs, HaveTheSameConditions);
  Gather(bugs, HaveTheSameSite);
  return bugs;
}

}  // namespace lanefuzz
