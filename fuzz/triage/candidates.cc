#include "fuzz/triage/candidates.h"

#include <algorithm>
#include <bitset>
#include <cmath>

#include "fuzz/triage/variations.h"
#include "testers/case/fields.h"

namespace lanefuzz {
namespace {

constexpr int kModuli[] = {2, 3, 4, 5, 6, 7, 8, 9, 12, 16, 24, 32, 64, 128, 256, 512, 1024};

// The values that the left side of a condition takes in the failing experiments.
struct Spread {
  static constexpr int kSmall = 33;

  Spread(const Condition& left, const Evidence& evidence) {
    evidence.ForEachFailing([&](const TermValues& failing) { Add(left.Quantity(failing)); });
  }
  Spread(const std::set<int64_t>& values, int modulus) {
    for (const int64_t value : values) Add(static_cast<double>(value % modulus));
  }

  void Add(double value) {
    least = std::min(least, value);
    most = std::max(most, value);
    if (value >= 0 && value < kSmall) small.set(static_cast<size_t>(value));
  }

  double least = kInf, most = -kInf;
  std::bitset<kSmall> small;
};

Condition Compared(Condition left, Condition::Relation relation, double value) {
  left.relation = relation;
  left.value = value;
  return left;
}

// Whether it is a field's slot, or the largest of them.
bool IsOfField(const Term& term) { return term.is_slot || term.name.starts_with("max("); }

bool IsFlag(const Term& term) {
  if (term.is_slot) return term.field->syntax == Field::kSides && term.slot == kAutomaticSlot;
  return term.field != nullptr && !term.is_count && !IsOfField(term);
}

void AddBounds(const Condition& left, const Spread& spread, Predicate& out) {
  const bool is_residue = left.modulus != 0, is_one_value = spread.least == spread.most;
  if (is_residue && !spread.small[0] && !is_one_value)
    out.push_back(Compared(left, Condition::kUnequal, 0));
  if (!is_residue || !is_one_value)
    out.push_back(Compared(left, Condition::kAtLeast, spread.least));
  if (is_one_value) out.push_back(Compared(left, Condition::kEqual, spread.least));
  out.push_back(Compared(left, Condition::kAtMost, spread.most));
}

void AddPlain(const Term& term, const Evidence& evidence, Predicate& out) {
  const Spread spread({&term}, evidence);
  const Field* field = term.is_slot ? term.field : nullptr;
  const bool is_choice = field != nullptr && field->syntax == Field::kChoice;
  // Choices have no order, and neither has a keyword among numbers.
  // An operand's automatic alignment reads as a number.
  if (is_choice || (field != nullptr && !field->keyword.empty() && field->Slots() == 1 &&
                    field->aspect != Field::kAlignment)) {
    if (spread.least == spread.most && (is_choice || spread.least == field->Default()))
      out.push_back({&term, Condition::kEqual, spread.least});
    const Condition is_set{&term, Condition::kUnequal, field->Default()};
    if (CountOutliers(is_set, evidence) == 0) out.push_back(is_set);
    return;
  }
  if (spread.least == 1 && spread.most == 1 && IsFlag(term))
    return out.push_back({&term, Condition::kEqual, 1});
  AddBounds({&term}, spread, out);
  // A kernel that is right for one size alone leaves a hole in a long run of failing values.
  const double run = Spread::kSmall - spread.least;
  if (field == nullptr || !term.is_count || spread.small.count() + 1.0 != run) return;
  for (int hole = static_cast<int>(spread.least) + 1; hole <= Spread::kSmall / 2; ++hole) {
    if (!spread.small[hole]) out.push_back({&term, Condition::kUnequal, 1.0 * hole});
  }
}

void AddResidues(const Term& term, const Evidence& evidence, Predicate& out) {
  std::set<int64_t> values;
  evidence.ForEachFailing(
      [&](auto& failing) { values.insert(static_cast<int64_t>(failing[term])); });
  for (const int modulus : kModuli) {
    // It takes failures more than a period apart to show a period.
    if (*values.rbegin() - *values.begin() >= modulus)
      AddBounds({.term = &term, .modulus = modulus}, Spread(values, modulus), out);
  }
}

void AddProducts(const std::vector<const Term*>& counts, const Evidence& evidence, Predicate& out) {
  // Most failures are nowhere smaller than an earlier one, so they have no product's least value.
  Evidence smallest;
  evidence.ForEachFailing([&](const TermValues& values) {
    const auto is_within = [&](const TermValues& earlier) {
      return std::ranges::all_of(counts, [&](auto* t) { return earlier[*t] <= values[*t]; });
    };
    if (std::ranges::none_of(smallest.shrunk, is_within)) smallest.shrunk.push_back(values);
  });
  const auto add = [&](const Term* a, const Term* b, const Term* c) {
    const Condition left{.term = a, .factors = {b, c}};
    out.push_back(Compared(left, Condition::kAtLeast, Spread(left, smallest).least));
  };
  for (size_t a = 0; a < counts.size(); ++a) {
    for (size_t b = a + 1; b < counts.size(); ++b) add(counts[a], counts[b], nullptr);
  }
  for (size_t a = 0; a < counts.size(); ++a) {
    for (size_t b = a + 1; b < counts.size(); ++b) {
      for (size_t c = b + 1; c < counts.size(); ++c) add(counts[a], counts[b], counts[c]);
    }
  }
}

// Only terms that differ among the shrunk cases, or are raised in them, can be part of a compound.
void AddCompounds(const Operator& op, const Evidence& evidence, Predicate& out) {
  std::vector<const Term*> counts, divisors;
  for (const Term& term : op.terms) {
    const auto is_raised = [&](const TermValues& values) { return values[term] > 1; };
    if (!CanDivide(term) || std::none_of(evidence.shrunk.begin(), evidence.shrunk.end(), is_raised))
      continue;
    const auto is_alias = [&](const Term* earlier) {
      return evidence.AllFailing([&](auto& values) { return values[*earlier] == values[term]; });
    };
    if (std::ranges::any_of(counts, is_alias)) continue;
    divisors.push_back(&term);
    if (term.is_count) counts.push_back(&term);
  }
  const auto add_if_met = [&](const Condition& left, Condition::Relation relation, double value) {
    const Condition c = Compared(left, relation, value);
    const bool is_met = evidence.AllFailing([&](auto& values) { return c.Holds(values); });
    if (is_met) out.push_back(c);
    return is_met;
  };
  for (const Term* count : counts) {
    for (const Term* divisor : divisors) {
      if (divisor == count) continue;
      for (const Condition lead :
           {Condition{.term = count, .rival = divisor}, {.term = divisor, .rival = count}}) {
        if (!add_if_met(lead, Condition::kAtLeast, 1)) add_if_met(lead, Condition::kAtLeast, 0);
      }
      for (const Condition::Relation relation : {Condition::kUnequal, Condition::kEqual})
        add_if_met({.term = count, .divisor = divisor}, relation, 0);
    }
  }
  AddProducts(counts, evidence, out);
}

// Shrinking goes down, so the largest failure so far is mostly an accident. A true limit is reached
// from most of the shrunk cases.
bool IsAccidentalLimit(const Condition& c, const Evidence& evidence) {
  if (c.relation != Condition::kAtMost) return false;
  const auto reaches = [&](const Surroundings& near) {
    return std::ranges::any_of(near.failing, [&](auto& v) { return c.Quantity(v) == c.value; });
  };
  return 2 * std::ranges::count_if(evidence.around, reaches) <= std::ssize(evidence.around);
}

// Any values can be spelled, under any `data`. So a bug may need some class of values, and never a
// way of making them, nor their absence.
bool IsOnMakingOfData(const Condition& c) {
  const Field* field = c.term->field;
  if (field == nullptr) return false;
  const bool asks_for_class = !c.term->is_slot && c.relation == Condition::kEqual && c.value == 1;
  return field->syntax == Field::kElements || (field->tag == fields::kData.tag && !asks_for_class);
}

// A buffer's automatic alignment follows its size, and so mimics a tail.
bool IsIdleAlignment(const Field& field, const Evidence& evidence) {
  return field.aspect == Field::kAlignment &&
         std::ranges::none_of(evidence.around,
                              [&](auto& near) { return near.involved.contains(&field); });
}

}  // namespace

ptrdiff_t CountOutliers(const Condition& condition, const Evidence& evidence) {
  ptrdiff_t count = 0;
  evidence.ForEachFailing([&](const TermValues& v) { count += condition.Holds(v) ? 0 : 1; });
  return count;
}

Predicate Candidates(const Operator& op, const Evidence& evidence) {
  Predicate candidates;
  for (const Term& term : op.terms) {
    if (term.field == nullptr || (IsVaried(*term.field) && !IsIdleAlignment(*term.field, evidence)))
      AddPlain(term, evidence, candidates);
  }
  for (const Term& term : op.terms) {
    if (term.is_count) AddResidues(term, evidence, candidates);
  }
  // Around one case, a compound says no more than conditions on its parts.
  if (evidence.shrunk.size() > 1) AddCompounds(op, evidence, candidates);
  std::erase_if(candidates, [&](const Condition& c) {
    return IsOnMakingOfData(c) || IsAccidentalLimit(c, evidence);
  });
  return candidates;
}

Predicate TailsOf(const Operator& op, const TermValues& values) {
  Predicate tails;
  for (const Term& term : op.terms) {
    if (!term.is_count) continue;
    for (const int modulus : kModuli) {
      const double residue = std::fmod(values[term], modulus);
      tails.push_back({&term, Condition::kEqual, residue, modulus});
      if (residue != 0) tails.push_back({&term, Condition::kUnequal, 0, modulus});
    }
  }
  return tails;
}

bool IsPlainNeed(const Condition& c) {
  return c.modulus == 0 && !c.IsCompound() && IsOfField(*c.term) &&
         (c.relation == Condition::kAtLeast || c.relation == Condition::kUnequal ||
          (IsFlag(*c.term) && c.value == 1 && c.relation == Condition::kEqual) ||
          c.term->field->syntax == Field::kChoice);
}

}  // namespace lanefuzz
