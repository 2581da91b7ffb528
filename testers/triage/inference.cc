#include "testers/triage/inference.h"

#include <algorithm>
#include <set>

#include "testers/case/fields.h"

namespace lanefuzz {
namespace {

constexpr size_t kMostConditions = 6;

// The tightest conditions on one term, or on its residue, that all of `values` meet.
void AddBounds(const Term& term, int modulus, const std::set<double>& values, Predicate& out) {
  const double least = *values.begin(), most = *values.rbegin();
  const Field* field = term.is_slot ? term.field : nullptr;
  // Choices have no order, and neither has a keyword among numbers.
  const bool ordered = field == nullptr || (field->syntax != Field::kChoice &&
                                            (field->keyword.empty() || field->Slots() > 1));
  if (!ordered) {
    if (least == most && (field->syntax == Field::kChoice || least == field->Default()))
      out.push_back({&term, Condition::kEqual, least});
    if (!values.contains(field->Default()))
      out.push_back({&term, Condition::kUnequal, field->Default()});
    return;
  }
  if (modulus != 0 && !values.contains(0) && least != most)
    out.push_back({&term, Condition::kUnequal, 0, modulus});
  if (modulus == 0 || least != most) out.push_back({&term, Condition::kAtLeast, least, modulus});
  if (least == most) out.push_back({&term, Condition::kEqual, least, modulus});
  out.push_back({&term, Condition::kAtMost, most, modulus});
}

// Plain bounds come before residues, and general terms before specific ones.
Predicate Candidates(const Operator& op, const Evidence& evidence) {
  Predicate plain, residues;
  for (size_t t = 0; t < op.terms.size(); ++t) {
    const Term& term = op.terms[t];
    if (term.field != nullptr &&
        (term.field->tag == fields::kSeed.tag || term.field->tag == fields::kType.tag))
      continue;
    std::set<double> values;
    for (const std::vector<double>& failing : evidence.failing) values.insert(failing[t]);
    AddBounds(term, 0, values, plain);
    for (const int modulus : {2, 3, 4, 5, 6, 7, 8, 9, 12, 16, 24, 32, 64}) {
      // It takes failures more than a period apart to show a period.
      if (!term.is_count || *values.rbegin() - *values.begin() < modulus) continue;
      std::set<double> remainders;
      for (const double value : values)
        remainders.insert(static_cast<double>(static_cast<int64_t>(value) % modulus));
      AddBounds(term, modulus, remainders, residues);
    }
  }
  plain.insert(plain.end(), residues.begin(), residues.end());
  return plain;
}

}  // namespace

Predicate InferPredicate(const Operator& op, const Evidence& evidence) {
  const Predicate candidates = Candidates(op, evidence);
  const auto accepts = [&](const Condition& c, const std::vector<double>& values) {
    return c.Accepts(values[c.term - op.terms.data()]);
  };
  std::vector<std::vector<double>> unexplained = evidence.passing;
  Predicate predicate;
  while (predicate.size() < kMostConditions) {
    const Condition* best = nullptr;
    ptrdiff_t most = 0;
    for (const Condition& c : candidates) {
      const ptrdiff_t count = std::count_if(unexplained.begin(), unexplained.end(),
                                            [&](auto& v) { return !accepts(c, v); });
      if (count > most) best = &c, most = count;
    }
    if (best == nullptr) break;
    predicate.push_back(*best);
    std::erase_if(unexplained, [&](auto& v) { return !accepts(*best, v); });
  }
  std::stable_sort(predicate.begin(), predicate.end(),
                   [](auto& a, auto& b) { return a.term < b.term; });
  return predicate;
}

}  // namespace lanefuzz
