#include "fuzz/triage/finding.h"

#include <algorithm>

#include "testers/text/case_line.h"
#include "testers/text/words.h"

namespace lanefuzz {

void Kinds::Add(Kind kind) {
  const auto bit = [](Kind k) { return 1U << static_cast<int>(k); };
  const bool is_read = kind == Kind::kMismatch || kind == Kind::kBadRead;
  bits_ |= is_read ? bit(Kind::kMismatch) | bit(Kind::kBadRead) : bit(kind);
}

std::vector<std::string_view> Kinds::Names() const {
  std::vector<std::string_view> names;
  for (size_t i = 0; i < std::size(kKindNames); ++i) {
    if (Has(static_cast<Kind>(i))) names.push_back(kKindNames[i]);
  }
  return names;
}

Kind ParseKind(std::string_view name) {
  const auto* first = kKindNames + static_cast<int>(Kind::kMismatch);
  const auto* found = std::find(first, std::end(kKindNames), name);
  if (found == std::end(kKindNames)) throw UnknownName("kind", name, {first, std::end(kKindNames)});
  return static_cast<Kind>(found - kKindNames);
}

bool Scope::HasKernel(const std::string& kernel) const {
  // A finding lists plain names, which may hold a glob's special characters.
  return std::any_of(kernels.begin(), kernels.end(), [&](const std::string& glob) {
    return glob == kernel || MatchesGlob(glob, kernel);
  });
}

bool Scope::MayHaveCase(const Case& c) const {
  const auto matches = [&](const Predicate& p) { return Matches(p, c); };
  return HasCase(c) || (c.op == op && std::ranges::any_of(seldom, matches));
}

bool Scope::HasCase(const Case& c) const {
  return c.op == op && std::any_of(predicates.begin(), predicates.end(),
                                   [&](const Predicate& p) { return Matches(p, c); });
}

bool Scope::HasSymptom(const Verdict& verdict) const {
  const auto holds = [&](const std::string& text) { return text.find(says) != std::string::npos; };
  // A stray access that runs on through many pages ends as a crash, which still names its buffer.
  const bool ran_away = verdict.kind == Kind::kCrash && !verdict.symptom.buffer.empty() &&
                        !symptom.empty() &&
                        (kinds.Has(Kind::kBadRead) || kinds.Has(Kind::kBadWrite));
  return (kinds.Has(verdict.kind) || ran_away) && (verdict.slight || !rounding_only) &&
         symptom.Matches(verdict.symptom) && (holds(verdict.summary) || holds(verdict.detail));
}

Scope Finding::Extent() const {
  Scope extent = scope;
  if (!IsUnfinished()) return extent;
  Predicate& bounds = extent.predicates.emplace_back();
  for (const Term& term : scope.op->terms) {
    if (!term.is_count) continue;
    double least = kInf;
    for (const Failure& basis : bases)
      least = std::min(least, Facts(basis.c, basis.verdict.setup)[term]);
    if (least > 1) bounds.push_back({&term, Condition::kAtLeast, least});
  }
  return extent;
}

std::string MakeId(const Failure& failure) {
  return fmt::format("{:08x}", Hash(failure.kernel + " " + FormatCase(failure.c)) >> 32);
}

std::optional<size_t> FindCovering(const std::vector<Finding>& findings, const Failure& failure) {
  for (size_t i = 0; i < findings.size(); ++i) {
    const Finding& f = findings[i];
    if (f.IsUnfinished() ? f.Extent().Covers(failure) : f.scope.Covers(failure)) return i;
  }
  return std::nullopt;
}

std::vector<Scope> ExtentsBeside(const std::vector<Finding>& findings, const Finding* a,
                                 const Finding* b) {
  std::vector<Scope> scopes;
  for (const Finding& finding : findings) {
    if (&finding != a && &finding != b) scopes.push_back(finding.Extent());
  }
  return scopes;
}

}  // namespace lanefuzz
