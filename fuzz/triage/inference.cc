#include "fuzz/triage/inference.h"

#include <algorithm>
#include <cmath>

#include "fuzz/triage/candidates.h"

namespace lanefuzz {
namespace {

constexpr size_t kMostConditions = 6;
constexpr ptrdiff_t kPassesPerOutlier = 2;

// By the shrunk case that was varied.
using Passes = std::vector<std::vector<TermValues>>;

Passes Admitted(const Evidence& evidence, const Predicate& predicate) {
  Passes passes;
  for (const Surroundings& near : evidence.around) {
    std::ranges::copy_if(near.passing, std::back_inserter(passes.emplace_back()),
                         [&](const TermValues& values) { return MeetsAll(predicate, values); });
  }
  return passes;
}

ptrdiff_t CountRejected(const Condition& condition, const std::vector<TermValues>& among) {
  return std::count_if(among.begin(), among.end(), [&](auto& v) { return !condition.Holds(v); });
}

ptrdiff_t CountRejected(const Condition& condition, const Passes& passes) {
  ptrdiff_t count = 0;
  for (const std::vector<TermValues>& around : passes) count += CountRejected(condition, around);
  return count;
}

bool RejectsAny(const Condition& condition, const Passes& passes) {
  return !std::ranges::all_of(passes, [&](const std::vector<TermValues>& around) {
    return std::ranges::all_of(around, [&](const TermValues& v) { return condition.Holds(v); });
  });
}

// Some passes are luck, and some bound can always be drawn around one. So a condition must show
// around most of the shrunk cases, and a limit or a residue needs several passes behind it.
ptrdiff_t Support(const Condition& c, const Passes& passes) {
  ptrdiff_t count = 0, bases = 0, all = 0;
  for (const std::vector<TermValues>& around : passes) {
    const ptrdiff_t rejected = CountRejected(c, around);
    count += rejected;
    bases += rejected > 0 ? 1 : 0;
    all += std::ssize(around);
  }
  const bool is_loose =
      c.term->is_count && (c.modulus != 0 || c.IsCompound() || c.relation == Condition::kAtMost);
  const ptrdiff_t least =
      c.relation == Condition::kUnequal ? std::max<ptrdiff_t>(bases, 2) : 2 * bases;
  return 2 * bases <= std::ssize(passes) || (is_loose && (count < least || 4 * count < all))
             ? 0
             : count;
}

Predicate Without(Predicate predicate, size_t index) {
  predicate.erase(predicate.begin() + index);
  return predicate;
}

// Nothing is known of the values between the nearest pass and the nearest failure: another bug may
// hide them, or none was tried. A bound on whole numbers is safe only right beside the pass.
void Loosen(Condition& c, const Passes& passes) {
  if (c.rival != nullptr || (c.relation != Condition::kAtLeast && c.relation != Condition::kAtMost))
    return;
  const double sign = c.relation == Condition::kAtLeast ? 1 : -1;
  double nearest = -kInf;
  for (const std::vector<TermValues>& around : passes) {
    for (const TermValues& values : around) {
      if (!c.Holds(values)) nearest = std::max(nearest, sign * c.Quantity(values));
    }
  }
  const bool is_whole = !c.term->is_slot || !c.term->field->IsReal();
  if (is_whole && std::isfinite(nearest)) c.value = sign * (nearest + 1) + 0.0;
}

// `% 64 >= 2` rejects all that `>= 2` does, so one pass at 65 would have it chosen. A residue has
// to explain passes that the bound does not.
void PreferBound(Condition& c, const Predicate& candidates, Passes passes) {
  const auto bound = std::ranges::find_if(candidates, [&](const Condition& b) {
    return b.term == c.term && b.modulus == 0 && !b.IsCompound() &&
           b.relation == Condition::kAtLeast;
  });
  if (c.modulus == 0 || bound == candidates.end() || CountRejected(*bound, passes) == 0) return;
  for (std::vector<TermValues>& around : passes)
    std::erase_if(around, [&](const TermValues& values) { return !bound->Holds(values); });
  if (CountRejected(c, passes) == 0 ||
      (c.relation == Condition::kAtLeast && Support(c, passes) == 0))
    c = *bound;
}

Predicate Choose(const Operator& op, const Evidence& evidence) {
  const Predicate candidates = Candidates(op, evidence);
  Predicate chosen;
  Passes left = Admitted(evidence, {});
  Predicate hopeful = candidates;
  const auto add_best = [&](bool plain_needs_only) {
    const auto is_eligible = [&](const Condition& c) {
      return !plain_needs_only || IsPlainNeed(c);
    };
    std::erase_if(hopeful, [&](auto& c) { return is_eligible(c) && !RejectsAny(c, left); });
    const Condition* best = nullptr;
    ptrdiff_t most = 0;
    for (const Condition& c : hopeful) {
      const ptrdiff_t support = is_eligible(c) ? Support(c, left) : 0;
      if (support > most) best = &c, most = support;
    }
    if (best == nullptr) return false;
    chosen.push_back(*best);
    left = Admitted(evidence, chosen);
    return true;
  };
  while (chosen.size() < kMostConditions && (add_best(true) || add_best(false))) {
  }
  // An early condition may say nothing beside a later one, as `>= 3` beside `% 8 == 3`.
  for (size_t i = 0; i < chosen.size();) {
    const Predicate rest = Without(chosen, i);
    const auto overlaps = [&](const Condition& c) {
      return c.term->field == chosen[i].term->field || c.IsCompound();
    };
    Passes its_own = Admitted(evidence, rest);
    PreferBound(chosen[i], candidates, its_own);
    std::ranges::copy_if(evidence.distant, std::back_inserter(its_own.emplace_back()),
                         [&](const TermValues& values) { return MeetsAll(rest, values); });
    if (std::any_of(rest.begin(), rest.end(), overlaps) && CountRejected(chosen[i], its_own) == 0) {
      chosen = rest;
    } else {
      Loosen(chosen[i++], its_own);
    }
  }
  std::stable_sort(chosen.begin(), chosen.end(), [](auto& a, auto& b) { return a.term < b.term; });
  return chosen;
}

// A copy that is quick to infer from, and has no `failures`.
Evidence Transposed(const Operator& op, const Evidence& evidence) {
  Evidence copy{evidence.shrunk, evidence.around, evidence.distant};
  std::vector<TermValues*> all;
  for (Surroundings& near : copy.around) {
    for (std::vector<TermValues>* rows : {&near.failing, &near.passing}) {
      for (TermValues& values : *rows) all.push_back(&values);
    }
  }
  TermValues::Transpose(all, op.terms.size());
  return copy;
}

Predicate Infer(const Operator& op, Evidence evidence) {
  Predicate plain = Choose(op, evidence);
  // A second bug on the same field fails at a few values among the passes, and spoils the pattern.
  // Those failures then break the conditions, and are sorted in their turn.
  const Passes unexplained = Admitted(evidence, plain);
  Condition best{};
  ptrdiff_t most = 0;
  for (const Condition& c : TailsOf(op, evidence.shrunk[0])) {
    if (CountRejected(c, evidence.shrunk) > 0) continue;
    const ptrdiff_t explained = CountRejected(c, unexplained);
    if (explained <= most) continue;
    const ptrdiff_t score = explained - kPassesPerOutlier * CountOutliers(c, evidence);
    if (score > most) best = c, most = score;
  }
  if (most == 0) return plain;
  for (Surroundings& near : evidence.around)
    std::erase_if(near.failing, [&](const TermValues& values) { return !best.Holds(values); });
  Predicate trimmed = Choose(op, evidence);
  const Passes rest = Admitted(evidence, trimmed);
  return std::all_of(rest.begin(), rest.end(), [](auto& p) { return p.empty(); }) ? trimmed : plain;
}

}  // namespace

bool MeetsAll(const Predicate& predicate, const TermValues& values) {
  return std::all_of(predicate.begin(), predicate.end(), [&](auto& c) { return c.Holds(values); });
}

void Conclude(const Evidence& evidence, Finding& finding) {
  Scope& scope = finding.scope;
  scope.op = finding.bases[0].c.op;
  scope.predicates = {Infer(*scope.op, Transposed(*scope.op, evidence))};
  scope.rounding_only = true;
  for (const Failure& basis : finding.bases) {
    scope.kinds.Add(basis.verdict.kind);
    scope.rounding_only = scope.rounding_only && basis.verdict.slight;
  }
}

}  // namespace lanefuzz
