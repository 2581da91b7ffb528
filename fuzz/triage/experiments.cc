#include "fuzz/triage/experiments.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "fuzz/triage/trials.h"
#include "testers/case/edit.h"
#include "testers/case/fields.h"
#include "testers/case/validity.h"

namespace lanefuzz {
namespace {

// `few` is for hangs, where every failure costs a wait.
std::set<double> OtherValues(const Field& field, int slot, double value, bool few) {
  std::set<double> values = {field.Default(slot)};
  if (field.syntax == Field::kScale) {
    values.insert({0.3125, 1, value / 2, value * 2});
  } else if (field.syntax == Field::kReal) {
    values.insert({field.least, field.most, std::midpoint(field.least, field.most)});
  } else if (field.syntax == Field::kClamp) {
    values.insert({0, field.Default() < 0 ? -0.4375 : 0.4375, -field.Default()});
  } else if (field.syntax == Field::kSides && slot == kAutomaticSlot) {
    values.insert(1);
  } else if (field.Default(slot) == kAutoZeroPoint) {
    values.insert({-128, -1, 0, 1, 127, 128, 255});
  } else {
    // Sizes that tiles divide get two rounds of the widest common tile.
    const bool tiled = field.Has(Field::kWork) && field.min == 1 && field.usual >= 4;
    const int last = field.syntax == Field::kChoice ? field.limit
                     : few                          ? 3
                     : tiled                        ? (field.usual > 20 ? 66 : 34)
                                                    : 6;
    for (int v = field.min; v <= std::min(last, field.limit); ++v) values.insert(v);
    for (const int step : {-1, 1, 2, 4, 8, 16, 32, 64}) {
      if (value + step >= field.min && value + step <= std::min(field.limit, field.fuzz_max))
        values.insert(value + step);
    }
  }
  values.erase(value);
  return values;
}

std::vector<Case> Variations(const Case& c, bool few) {
  std::vector<Case> cases;
  const auto vary = [&](const std::function<void(Case&)>& change) {
    Case edited = Edited(c, change);
    if (edited != c) cases.push_back(std::move(edited));
  };
  for (const Field& field : c.op->fields) {
    if (field.tag == fields::kType.tag || field.tag == fields::kSeed.tag) continue;
    vary([&](Case& e) {
      for (Settings& s : e.setups) field.Reset(s);
    });
    for (size_t i = 0; i < (field.Has(Field::kPerSetup) ? c.setups.size() : 1); ++i) {
      if (field.syntax == Field::kSides) vary([&](Case& e) { MakeSidesExplicit(e, i, field); });
      const int slots = field.Slots();
      for (int slot = 0; slot < slots; ++slot) {
        const double value = field.Get(c.setups[i], slot);
        for (const double other : OtherValues(field, slot, value, few))
          vary([&](Case& e) { SetSlot(e, i, field, slot, other); });
        // A value that fails on another side or axis too does not need this one.
        for (int sibling = 0;
             sibling < slot && (field.syntax != Field::kSides || slot != kAutomaticSlot);
             ++sibling) {
          vary([&](Case& e) {
            SetSlot(e, i, field, slot, field.Get(c.setups[i], sibling));
            SetSlot(e, i, field, sibling, value);
          });
        }
      }
    }
  }
  for (const auto mirror : c.op->symmetries)
    vary([&](Case& e) { std::ranges::for_each(e.setups, mirror); });
  for (size_t i = 0; i < c.setups.size() && c.setups.size() > 1; ++i) {
    std::vector<Settings>& setups = cases.emplace_back(c).setups;
    setups.erase(setups.begin() + i);
  }
  return cases;
}

TermValues ReadTerms(const Case& c, size_t setup) {
  const Facts facts(c, setup);
  TermValues values;
  values.reserve(c.op->terms.size());
  for (const Term& term : c.op->terms) values.push_back(facts[term]);
  return values;
}

void AddOnce(std::vector<std::string>& names, const std::string& name) {
  if (std::find(names.begin(), names.end(), name) == names.end()) names.push_back(name);
}

}  // namespace

void Evidence::AddShrunk(const Failure& failure) {
  AddFailure(failure);
  shrunk.push_back(failing.back());
  least_kind = std::min(least_kind, failure.verdict.kind);
}

void Evidence::AddFailure(const Failure& failure) {
  failing.push_back(ReadTerms(failure.c, failure.verdict.setup));
  kinds.Add(failure.verdict.kind);
  all_slight = all_slight && failure.verdict.slight;
}

void Experiment(Judge& judge, const Failure& shrunk, std::span<const Scope> others,
                Evidence& evidence) {
  std::vector<TermValues>& passing = evidence.passing.emplace_back();
  const Kinds symptom = evidence.kinds;
  Trials trials(judge, shrunk, others);
  trials.SetLeastKind(evidence.least_kind);
  trials.AdaptToData(shrunk.c);

  // A weak case could hide a mismatch, unless this one shows in a weak case too.
  const bool weak_will_do = shrunk.verdict.kind != Kind::kMismatch || shrunk.verdict.weak;

  const double most_work = std::max(64 * Measure(shrunk.c).work, 1e5);
  for (Case& c : Variations(shrunk.c, trials.is_hang())) {
    if (Measure(c).work > most_work) continue;
    const Failure trial = trials.Run(std::move(c));
    // A failure of another kind or in an earlier set-up is left to be found on its own.
    const bool is_early = trial.verdict.setup < shrunk.verdict.setup &&
                          trial.c.setups.size() == shrunk.c.setups.size();
    if (symptom.Has(trial.verdict.kind) && !is_early) evidence.AddFailure(trial);
    if (trial.verdict.kind == Kind::kPass && (weak_will_do || !trial.verdict.weak)) {
      passing.push_back(ReadTerms(trial.c, trial.c.setups.size() - 1));
    }
  }

  trials.SetLeastKind(Kind::kMismatch);
  AddOnce(evidence.fails_on, shrunk.kernel);
  for (const Kernel& sibling : judge.kernels()) {
    if (sibling.op != shrunk.c.op || sibling.name() == shrunk.kernel) continue;
    const Verdict verdict = trials.Run(sibling, Retyped(shrunk.c, sibling)).verdict;
    if (symptom.Has(verdict.kind)) AddOnce(evidence.fails_on, sibling.name());
    if (verdict.kind == Kind::kPass) AddOnce(evidence.passes_on, sibling.name());
  }
  std::erase_if(evidence.passes_on, [&](const std::string& name) {
    return std::find(evidence.fails_on.begin(), evidence.fails_on.end(), name) !=
           evidence.fails_on.end();
  });
}

}  // namespace lanefuzz
