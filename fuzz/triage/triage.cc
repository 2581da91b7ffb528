#include "fuzz/triage/triage.h"

#include <algorithm>

#include "fuzz/triage/inquiry.h"
#include "fuzz/triage/shrink.h"

namespace lanefuzz {
namespace {

constexpr int kRepeats = 3;
constexpr uint64_t kFlakyTries = 20;

// Flaky failures have no conditions to tell them apart, so those of a kernel and kind are one.
size_t KeepFlaky(BudgetedJudge& judge, const Failure& failure, std::vector<Finding>& findings) {
  auto kept = std::find_if(findings.begin(), findings.end(), [&](const Finding& f) {
    return f.flaky && f.example.kernel == failure.kernel &&
           f.example.verdict.kind == failure.verdict.kind;
  });
  if (kept != findings.end()) return kept - findings.begin();
  Finding finding{.id = MakeId(failure), .example = failure, .flaky = true};
  for (uint64_t i = 0; i < kFlakyTries; ++i) {
    const Verdict verdict = judge.Recheck(*judge.FindKernel(failure.kernel), failure.c);
    if (judge.is_spent()) break;
    ++finding.rechecked;
    finding.recurred += verdict.failed() ? 1 : 0;
  }
  findings.push_back(std::move(finding));
  return findings.size() - 1;
}

// With no conditions to go by, a failure belongs to an unfinished finding that it looks like.
std::optional<size_t> FindUnfinished(const Failure& failure, const std::vector<Finding>& findings) {
  for (size_t i = 0; i < findings.size(); ++i) {
    const Finding& f = findings[i];
    if (f.IsUnfinished() && f.scope.op == failure.c.op && LookAlike(f.example, failure)) return i;
  }
  return std::nullopt;
}

void Absorb(const Failure& failure, Finding& unfinished) {
  unfinished.bases.push_back(failure);
  if (!unfinished.scope.HasKernel(failure.kernel))
    unfinished.scope.kernels.push_back(failure.kernel);
}

}  // namespace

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

std::optional<size_t> Sorter::Sort(const Failure& failure, std::vector<Finding>& findings,
                                   const Allowance& allowance) {
  judge_.Allow(allowance);
  const std::optional<size_t> index = Place(failure, findings);
  if (index) ++findings[*index].hits;
  for (Finding& met : findings) met.hits += met.hits == 0 && !met.bases.empty() ? 1 : 0;
  return index;
}

std::optional<size_t> Sorter::Place(const Failure& seen, std::vector<Finding>& findings) {
  if (const auto covering = FindCovering(findings, seen)) return covering;
  const std::optional<size_t> alike = FindUnfinished(seen, findings);
  const size_t before = findings.size();
  // A far smaller case is worth another inquiry: it may be quick enough, or another bug.
  if (!alike || 8 * CostOf(seen.c) < CostOf(findings[*alike].example.c)) {
    const std::optional<size_t> index = Inquire(seen, findings);
    if (!alike || (index && !findings[*index].IsUnfinished())) return index;
    if (index == before) {
      findings[*alike].example = findings.back().example;
      findings[*alike].unshrunk = findings.back().unshrunk;
      findings.pop_back();
    }
  }
  Absorb(seen, findings[*alike]);
  return alike;
}

std::optional<size_t> Sorter::Inquire(const Failure& seen, std::vector<Finding>& findings) {
  // Both placements may show more than the one in which it was seen.
  const Kernel& kernel = *judge_.FindKernel(seen.kernel);
  const Failure failure{seen.kernel, seen.c, judge_.Recheck(kernel, seen.c, {.thorough = true})};
  if (judge_.is_spent()) return std::nullopt;
  if (const auto covering = FindCovering(findings, failure)) return covering;
  bool recurs = failure.verdict.failed();
  for (int i = 0; i < kRepeats && recurs && failure.verdict.kind != Kind::kHang; ++i)
    recurs = judge_.Recheck(kernel, seen.c).failed() || judge_.is_spent();
  if (!recurs) return KeepFlaky(judge_, seen, findings);
  const size_t index = Inquiry(judge_, findings).Run(failure);
  findings[index].scope.kinds.Add(seen.verdict.kind);
  return index;
}

void Sorter::Finish(size_t index, std::vector<Finding>& findings, const Allowance& allowance) {
  judge_.Allow(allowance);
  const Finding old = findings[index];
  findings.erase(findings.begin() + index);
  const std::vector<Finding> before = findings;
  const std::optional<size_t> covering = FindCovering(findings, old.example);
  const size_t home = covering ? *covering : Inquiry(judge_, findings).Run(old.example);
  Finding& finding = findings[home];
  finding.hits += old.hits;
  finding.avoided += old.avoided;
  if (std::ranges::count(before, finding.id, &Finding::id) > 0) return;
  finding.id = old.id;
  if (!finding.IsUnfinished()) return;
  finding.unshrunk = finding.unshrunk && old.unshrunk;
  finding.scope = old.scope;
  finding.bases = old.bases;
  finding.bases[0] = finding.example;
}

size_t Triage(Judge& judge, const Failure& failure, std::vector<Finding>& findings) {
  Sorter sorter(judge);
  const std::optional<size_t> index = sorter.Sort(failure, findings);
  sorter.ThrowIfStopped();
  return index.value_or(0);  // a fresh allowance always covers the first run
}

}  // namespace lanefuzz
