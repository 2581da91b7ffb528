#include "fuzz/triage/triage.h"

#include <algorithm>

#include "fuzz/triage/experiments.h"
#include "fuzz/triage/inference.h"
#include "fuzz/triage/same_bug.h"
#include "fuzz/triage/shrink.h"
#include "testers/case/random.h"
#include "testers/text/case_line.h"

namespace lanefuzz {
namespace {

constexpr int kRepeats = 3;
constexpr uint64_t kFlakyTries = 20;
constexpr size_t kMostVaried = 5;  // of the shrunk cases of one finding
constexpr int kMostRounds = 3;

Failure Confirm(Judge& judge, Failure failure) {
  failure.verdict = judge.Check(*judge.FindKernel(failure.kernel), failure.c, {.thorough = true});
  return failure;
}

// Falls back on a less shrunk case if the shrunk one does not fail in a fresh process.
Failure Present(Judge& judge, const Failure& shrunk, const Failure& original) {
  const Failure spelled = SpellOut(judge, shrunk);
  for (const Failure* candidate : {&spelled, &shrunk}) {
    Failure confirmed = Confirm(judge, *candidate);
    if (confirmed.verdict.failed()) return confirmed;
  }
  return original;
}

std::optional<size_t> FindCovering(const std::vector<Finding>& findings, const Failure& failure) {
  for (size_t i = 0; i < findings.size(); ++i) {
    if (findings[i].scope.Covers(failure)) return i;
  }
  return std::nullopt;
}

std::vector<Scope> ScopesOf(const std::vector<Finding>& findings, const Finding* except = nullptr) {
  std::vector<Scope> scopes;
  for (const Finding& finding : findings) {
    if (&finding != except) scopes.push_back(finding.scope);
  }
  return scopes;
}

// Returns whether the conditions tell every passing experiment from the failing ones.
bool Explain(Judge& judge, std::span<const Scope> others, Finding& finding) {
  Evidence evidence{.kinds = finding.scope.kinds, .fails_on = finding.scope.kernels};
  for (const Failure& basis : finding.bases) evidence.AddShrunk(basis);
  for (size_t i = 0; i < finding.bases.size(); ++i) {
    if (i == 0 || i + kMostVaried > finding.bases.size())
      Experiment(judge, finding.bases[i], others, evidence);
  }
  const Operator& op = *finding.bases[0].c.op;
  const auto [predicate, unexplained] = Infer(op, evidence);
  finding.scope = {&op, evidence.fails_on, {predicate}, evidence.kinds, evidence.all_slight};
  finding.passes_on = evidence.passes_on;
  return unexplained == 0;
}

// Flaky failures have no conditions to tell them apart, so those of a kernel and kind are one.
size_t KeepFlaky(Judge& judge, const Failure& failure, std::vector<Finding>& findings) {
  auto kept = std::find_if(findings.begin(), findings.end(), [&](const Finding& f) {
    return f.flaky && f.example.kernel == failure.kernel &&
           f.example.verdict.kind == failure.verdict.kind;
  });
  if (kept != findings.end()) return kept - findings.begin();
  Finding finding{
      .id = MakeId(failure), .example = failure, .rechecked = kFlakyTries, .flaky = true};
  for (uint64_t i = 0; i < kFlakyTries; ++i) {
    finding.recurred +=
        judge.Check(*judge.FindKernel(failure.kernel), failure.c, {}).failed() ? 1 : 0;
  }
  findings.push_back(std::move(finding));
  return findings.size() - 1;
}

// Shrinks the failure clear of every finding so far, and makes it a new one or part of an old one.
size_t AddOrWiden(Judge& judge, const Failure& failure, std::vector<Finding>& findings) {
  const std::vector<Scope> scopes = ScopesOf(findings);
  Finding fresh{.bases = {Shrink(judge, failure, scopes)}};
  const bool is_exact = Explain(judge, scopes, fresh);
  for (Finding& old : findings) {
    if (old.bases.empty() || old.scope.op != failure.c.op) continue;
    // Likeness is enough, unless it would blur two crisp explanations. Without it, two findings are
    // still one if one predicate explains both, as `rows` does a batch and a width.
    const Likeness likeness = CompareBugs(judge, old, fresh, scopes);
    const bool are_crisp =
        is_exact && fresh.scope.HasKernel(old.bases[0].kernel) &&
        std::max(old.scope.predicates[0].size(), fresh.scope.predicates[0].size()) <= 2;
    const bool is_same =
        likeness == Likeness::kSame || (likeness == Likeness::kSimilar && !are_crisp);
    const bool overlaps =
        old.scope.HasKernel(failure.kernel) && old.scope.HasSymptom(failure.verdict);
    if (likeness == Likeness::kDifferent && !overlaps) continue;
    Finding widened = old;
    widened.bases.push_back(fresh.bases[0]);
    if (!Explain(judge, ScopesOf(findings, &old), widened) && !is_same) continue;
    old = std::move(widened);
    return &old - findings.data();
  }
  fresh.example = Present(judge, fresh.bases[0], failure);
  fresh.id = MakeId(fresh.example);
  findings.push_back(std::move(fresh));
  return findings.size() - 1;
}

// Earlier experiments may have run into the bug that is only now accounted for.
void ExplainNeighbours(Judge& judge, const Finding& changed, std::vector<Finding>& findings) {
  for (Finding& other : findings) {
    if (&other == &changed || other.bases.size() != 1 || other.scope.op != changed.scope.op)
      continue;
    const Failure& basis = other.bases[0];
    if (!changed.scope.HasKernel(basis.kernel) || !changed.scope.HasSymptom(basis.verdict) ||
        changed.scope.HasCase(basis.c))
      continue;
    Explain(judge, ScopesOf(findings, &other), other);
  }
}

size_t Sort(Judge& judge, const Failure& seen, std::vector<Finding>& findings) {
  if (const auto covering = FindCovering(findings, seen)) return *covering;
  // Both placements may show more than the one in which it was seen.
  const Failure failure = Confirm(judge, seen);
  if (const auto covering = FindCovering(findings, failure)) return *covering;
  bool recurs = failure.verdict.failed();
  for (int i = 0; i < kRepeats && recurs && failure.verdict.kind != Kind::kHang; ++i)
    recurs = judge.Check(*judge.FindKernel(seen.kernel), seen.c, {}).failed();
  if (!recurs) return KeepFlaky(judge, seen, findings);
  // Shrinking may slip from one bug into another, or end where the conditions are too narrow. The
  // next round cannot end in the same place.
  size_t index = 0;
  for (int round = 0; round < kMostRounds; ++round) {
    index = AddOrWiden(judge, failure, findings);
    ExplainNeighbours(judge, findings[index], findings);
    if (const auto covering = FindCovering(findings, failure)) {
      findings[*covering].scope.kinds.Add(seen.verdict.kind);
      return *covering;
    }
  }
  return index;
}

}  // namespace

std::string MakeId(const Failure& failure) {
  return fmt::format("{:08x}", Hash(failure.kernel + " " + FormatCase(failure.c)) >> 32);
}

Failure Minimize(Judge& judge, const Failure& failure, const std::vector<KnownBug>& known_bugs) {
  std::vector<Scope> others;
  for (const KnownBug& bug : known_bugs) {
    if (!bug.scope.Covers(failure)) others.push_back(bug.scope);
  }
  return Present(judge, Shrink(judge, failure, others), failure);
}

std::optional<Finding> ConfirmKnownBug(Judge& judge, const KnownBug& bug) {
  for (const Kernel& kernel : judge.kernels()) {
    if (!kernel.IsFor(bug.c) || !bug.scope.HasKernel(kernel.name())) continue;
    const Failure failure{kernel.name(), bug.c, judge.Check(kernel, bug.c, {})};
    if (failure.verdict.failed())
      return Finding{
          .id = bug.Id(), .example = failure, .scope = bug.scope, .known = true, .note = bug.cause};
  }
  return std::nullopt;
}

size_t Triage(Judge& judge, const Failure& failure, std::vector<Finding>& findings) {
  const size_t index = Sort(judge, failure, findings);
  ++findings[index].hits;
  return index;
}

}  // namespace lanefuzz
