#include "fuzz/triage/finding.h"

#include <algorithm>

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

bool Scope::HasCase(const Case& c) const {
  return c.op == op && std::any_of(predicates.begin(), predicates.end(),
                                   [&](const Predicate& p) { return Matches(p, c); });
}

bool Scope::HasSymptom(const Verdict& verdict) const {
  const auto holds = [&](const std::string& text) { return text.find(says) != std::string::npos; };
  return kinds.Has(verdict.kind) && (verdict.slight || !rounding_only) &&
         symptom.Matches(verdict.symptom) && (holds(verdict.summary) || holds(verdict.detail));
}

}  // namespace lanefuzz
