#include "fuzz/triage/inference.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "testers/case/fields.h"

namespace lanefuzz {
namespace {

constexpr size_t kMostConditions = 6;
constexpr int kModuli[] = {2, 3, 4, 5, 6, 7, 8, 9, 12, 16, 24, 32, 64};
constexpr ptrdiff_t kPassesPerOutlier = 2;

bool IsFlag(const Term& term) {
  if (term.is_slot) return term.field->syntax == Field::kSides && term.slot == kAutomaticSlot;
  return term.field != nullptr && !term.is_count && !term.name.starts_with("max(");
}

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
  if (least == 1 && most == 1 && IsFlag(term)) return out.push_back({&term, Condition::kEqual, 1});
  if (modulus != 0 && !values.contains(0) && least != most)
    out.push_back({&term, Condition::kUnequal, 0, modulus});
  if (modulus == 0 || least != most) out.push_back({&term, Condition::kAtLeast, least, modulus});
  if (least == most) out.push_back({&term, Condition::kEqual, least, modulus});
  out.push_back({&term, Condition::kAtMost, most, modulus});
}

// A kernel that is right for one size alone leaves a hole in a long run of failing values.
void AddHole(const Term& term, const std::set<double>& values, Predicate& out) {
  constexpr int kRun = 32;
  std::vector<int> holes;
  for (int value = 1; value <= kRun; ++value) {
    if (!values.contains(value)) holes.push_back(value);
  }
  if (holes.size() == 1 && holes[0] > 1 && holes[0] <= kRun / 2)
    out.push_back({&term, Condition::kUnequal, 1.0 * holes[0]});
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
    for (const TermValues& failing : evidence.failing) values.insert(failing[t]);
    AddBounds(term, 0, values, plain);
    if (term.is_slot && term.is_count && term.field->Slots() == 1) AddHole(term, values, plain);
    for (const int modulus : kModuli) {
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

// The tails of tiles that a case lies in.
Predicate Patterns(const Operator& op, const TermValues& values) {
  Predicate patterns;
  for (size_t t = 0; t < op.terms.size(); ++t) {
    if (!op.terms[t].is_count) continue;
    for (const int modulus : kModuli) {
      const double residue = std::fmod(values[t], modulus);
      patterns.push_back({&op.terms[t], Condition::kEqual, residue, modulus});
      if (residue != 0) patterns.push_back({&op.terms[t], Condition::kUnequal, 0, modulus});
    }
  }
  return patterns;
}

// Says that a field must be raised, or set. Such conditions are the first that a reader wants.
bool IsPlainNeed(const Condition& c) {
  return c.modulus == 0 && (c.term->is_slot || c.term->name.starts_with("max(")) &&
         (c.relation == Condition::kAtLeast ||
          (IsFlag(*c.term) && c.value == 1 && c.relation == Condition::kEqual) ||
          c.term->field->syntax == Field::kChoice || c.relation == Condition::kUnequal);
}

class Inference {
 public:
  Inference(const Operator& op, const Evidence& evidence)
      : op_(op), evidence_(evidence), candidates_(Candidates(op, evidence)) {}

  Explanation Run() {
    while (AddBest(true) || AddBest(false)) {
    }
    // A field's first condition may say nothing beside a later one, as `>= 3` beside `% 8 == 3`.
    for (size_t i = 0; i < chosen_.size();) {
      const Condition c = chosen_[i];
      chosen_.erase(chosen_.begin() + i);
      const auto same_field = [&](const Condition& o) { return o.term->field == c.term->field; };
      if (std::none_of(chosen_.begin(), chosen_.end(), same_field) || Gain(c).passes > 0)
        chosen_.insert(chosen_.begin() + i++, c);
    }
    std::stable_sort(chosen_.begin(), chosen_.end(),
                     [](auto& a, auto& b) { return a.term < b.term; });
    size_t unexplained = 0;
    for (const std::vector<TermValues>& around : evidence_.passing)
      unexplained +=
          std::count_if(around.begin(), around.end(), [&](auto& v) { return Admits(v); });
    return {chosen_, unexplained};
  }

 private:
  // What a condition rules out that the chosen ones do not.
  struct Explained {
    size_t passes = 0;
    size_t bases = 0;  // around which those lie
  };

  bool Accepts(const Condition& c, const TermValues& values) const {
    return c.Accepts(values[c.term - op_.terms.data()]);
  }

  bool Admits(const TermValues& values) const {
    return std::all_of(chosen_.begin(), chosen_.end(), [&](auto& c) { return Accepts(c, values); });
  }

  Explained Gain(const Condition& candidate) const {
    Explained gain;
    for (const std::vector<TermValues>& around : evidence_.passing) {
      const size_t count = std::count_if(around.begin(), around.end(), [&](const TermValues& v) {
        return !Accepts(candidate, v) && Admits(v);
      });
      gain.passes += count;
      gain.bases += count > 0 ? 1 : 0;
    }
    return gain;
  }

  // Some passes are luck, and some bound can always be drawn around one. So a condition must show
  // around most of the shrunk cases, and a bound on a count needs several passes behind it.
  bool AddBest(bool plain_needs_only) {
    const Condition* best = nullptr;
    size_t most = 0;
    for (const Condition& c : candidates_) {
      if (plain_needs_only && !IsPlainNeed(c)) continue;
      const auto [passes, bases] = Gain(c);
      const bool is_loose =
          c.term->is_count && (c.modulus != 0 || c.relation == Condition::kAtMost);
      if (2 * bases <= evidence_.passing.size() || (is_loose && passes < 3 * bases)) continue;
      if (passes > most) best = &c, most = passes;
    }
    if (best == nullptr || chosen_.size() == kMostConditions) return false;
    chosen_.push_back(*best);
    return true;
  }

  const Operator& op_;
  const Evidence& evidence_;
  const Predicate candidates_;
  Predicate chosen_;
};

}  // namespace

Explanation Infer(const Operator& op, Evidence evidence) {
  Explanation plain = Inference(op, evidence).Run();
  // A second bug on the same field fails at a few values among the passes, and spoils the pattern.
  // Those are left to be found on their own.
  const auto rejects = [&](const Condition& c) {
    return [&](const TermValues& v) { return !c.Accepts(v[c.term - op.terms.data()]); };
  };
  std::vector<TermValues> unexplained;
  for (const std::vector<TermValues>& around : evidence.passing) {
    std::copy_if(around.begin(), around.end(), std::back_inserter(unexplained), [&](auto& v) {
      return std::none_of(plain.predicate.begin(), plain.predicate.end(),
                          [&](auto& c) { return rejects(c)(v); });
    });
  }
  Condition best{};
  ptrdiff_t most = 0;
  for (const Condition& c : Patterns(op, evidence.shrunk[0])) {
    const auto count = [&](const std::vector<TermValues>& among) {
      return std::count_if(among.begin(), among.end(), rejects(c));
    };
    const ptrdiff_t score = count(unexplained) - kPassesPerOutlier * count(evidence.failing);
    if (score > most && count(evidence.shrunk) == 0) best = c, most = score;
  }
  if (most == 0) return plain;
  std::erase_if(evidence.failing, rejects(best));
  const Explanation trimmed = Inference(op, evidence).Run();
  return trimmed.unexplained == 0 ? trimmed : plain;
}

}  // namespace lanefuzz
