#include "fuzz/triage/variations.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "testers/case/edit.h"
#include "testers/case/fields.h"

namespace lanefuzz {
namespace {

constexpr int kWholeTiles = 192;  // a multiple of every common tile

bool IsSwitch(const Field& field, int slot) {
  return field.syntax == Field::kSides && slot == kAutomaticSlot;
}

bool CanHold(const Field& field, int slot, double value) {
  if (value == field.Default(slot) || field.syntax == Field::kClamp) return true;
  if (field.IsReal()) return value >= field.least && value <= field.most;
  return value >= field.min && value <= (IsSwitch(field, slot) ? 1 : field.limit);
}

// What a size must stay a multiple of, such as the elements of a block.
int UnitOf(const Case& c, const Domain& domain, FieldSlot slot) {
  if (!slot.field->Has(Field::kWork)) return 1;
  const double least = domain.Floor(*slot.field, slot.index);
  Case next{c.op, {c.setups[0]}};
  slot.field->Set(next.setups[0], slot.index, least + 1);
  domain.Project(next);
  return static_cast<int>(std::max(slot.field->Get(next.setups[0], slot.index) - least, 1.0));
}

// `value` and the result count in units.
std::set<double> OtherValues(const Field& field, int slot, double value, bool every) {
  const double simplest = field.Default(slot);
  std::set<double> values = {simplest};
  const auto add_up_to = [&](int last) {
    for (int v = field.min; v <= last; ++v) values.insert(v);
  };
  if (field.syntax == Field::kClamp) {
    values.insert({0, simplest < 0 ? -0.4375 : 0.4375, -simplest});
  } else if (field.syntax == Field::kReal) {
    values.insert({field.least, field.most, std::midpoint(field.least, field.most), value / 2});
  } else if (field.syntax == Field::kScale) {
    values.insert({0.3125, 1, value / 2, value * 2});
  } else if (field.syntax == Field::kChoice) {
    add_up_to(field.limit);
  } else if (simplest < field.min) {  // a keyword, which is near no number
    const int middle = field.limit / 2;
    values.insert({1.0 * field.min, -1, 0, 1, 1.0 * middle, middle + 1.0, 1.0 * field.limit});
  } else {
    const bool tiled = field.Has(Field::kWork) && field.min == 1 && field.usual >= 4;
    values.insert({value - 1, value + 1, 2 * value, 3});
    if (tiled) values.insert({4, 16});
    if (field.Has(Field::kWork) && field.min == 1) values.insert(tiled ? kWholeTiles : 12);
    if (every) {
      // Sizes that tiles divide get two rounds of the widest common tile.
      add_up_to(!tiled ? 9 : field.usual > 20 ? 66 : 34);
      for (const int step : {-4, -3, -2, 2, 3, 4, 8, 16, 32, 64}) {
        if (value + step <= std::max<double>(field.fuzz_max, 2 * value))
          values.insert(value + step);
      }
    }
  }
  std::erase_if(values, [&](double v) { return v == value || !CanHold(field, slot, v); });
  return values;
}

void SwapSlots(Settings& setup, const Field& field, int a, int b) {
  const double first = field.Get(setup, a);
  field.Set(setup, a, field.Get(setup, b));
  field.Set(setup, b, first);
}

}  // namespace

bool IsVaried(const Field& field) {
  return field.tag != fields::kType.tag && field.tag != fields::kSeed.tag;
}

void MakeSidesExplicit(Case& c, size_t setup, const Field& field) {
  const Case before = c;
  const Facts facts(before, setup);
  for (const Term& term : c.op->terms) {
    if (term.is_slot && term.field == &field && term.slot != kAutomaticSlot)
      SetSlot(c, setup, field, term.slot, facts[term]);
  }
}

Case Retyped(const Case& c, const Kernel& kernel) {
  Case projected = c;
  kernel.domain.Project(projected);
  return Edited(c, [&](Case& edited) {
    for (const Field& field : c.op->fields) {
      if (field.tag != fields::kType.tag && field.aspect != Field::kFormat) continue;
      for (Settings& setup : edited.setups) field.Copy(projected.setups[0], setup);
    }
  });
}

std::vector<Case> VarySlot(const Case& c, const Domain& domain, size_t setup, FieldSlot slot,
                           bool every) {
  const Field& field = *slot.field;
  const int unit = UnitOf(c, domain, slot);
  std::vector<Case> cases;
  for (const double units :
       OtherValues(field, slot.index, field.Get(c.setups[setup], slot.index) / unit, every))
    cases.push_back(
        Edited(c, [&](Case& e) { SetSlot(e, setup, field, slot.index, units * unit); }));
  std::erase(cases, c);
  return cases;
}

std::vector<Case> Rearrangements(const Case& c) {
  std::vector<Case> cases;
  cases.reserve(c.op->symmetries.size());
  for (const auto mirror : c.op->symmetries)
    cases.push_back(Edited(c, [&](Case& e) { std::ranges::for_each(e.setups, mirror); }));
  for (const Field& field : c.op->fields) {
    const auto is_default = [&](const Settings& setup) { return field.IsDefault(setup); };
    if (!IsVaried(field) || std::all_of(c.setups.begin(), c.setups.end(), is_default)) continue;
    const auto vary = [&](const auto& change) {
      cases.push_back(Edited(c, [&](Case& e) {
        for (size_t i = 0; i < e.setups.size(); ++i) change(e, i);
      }));
    };
    vary([&](Case& e, size_t i) { field.Reset(e.setups[i]); });
    if (field.syntax == Field::kSides)
      vary([&](Case& e, size_t i) { MakeSidesExplicit(e, i, field); });
    // A value that fails on another side or axis too does not need this one.
    for (int a = 0; a < field.NumberSlots(); ++a) {
      for (int b = 0; b < a; ++b)
        vary([&](Case& e, size_t i) { SwapSlots(e.setups[i], field, a, b); });
    }
  }
  // Unusual values may come from several fields, of which none matters alone.
  cases.push_back(Edited(c, [](Case& e) {
    for (const Field& field : e.op->fields) {
      if (field.tag != fields::kData.tag && field.syntax != Field::kElements) continue;
      for (Settings& setup : e.setups) field.Reset(setup);
    }
  }));
  for (size_t i = 0; i < c.setups.size() && c.setups.size() > 1; ++i) {
    std::vector<Settings>& setups = cases.emplace_back(c).setups;
    setups.erase(setups.begin() + i);
  }
  std::erase(cases, c);
  return cases;
}

Neighbourhood::Neighbourhood(const Kernel& kernel, std::span<const Failure> shrunk)
    : kernel_(kernel), fuzzed_(32) {
  for (const Failure& failure : shrunk) shrunk_.push_back(Retyped(failure.c, kernel));
  for (Case& c : fuzzed_) c = kernel.Fit(RandomCase(*kernel.op, random_));
  for (const Field& field : kernel.op->fields) {
    for (int slot = 0; IsVaried(field) && slot < field.Slots(); ++slot) {
      slots_.push_back({&field, slot});
      const auto names_it = [&](const Case& c) {
        return std::any_of(c.setups.begin(), c.setups.end(),
                           [&](auto& s) { return field.Get(s, slot) != field.Default(slot); });
      };
      if (std::any_of(shrunk_.begin(), shrunk_.end(), names_it)) named_.push_back({&field, slot});
    }
  }
}

void Neighbourhood::Attend(const Predicate& conditions) {
  for (const Condition& c : conditions) {
    for (const Term* term : {c.term, c.divisor, c.rival, c.factors[0], c.factors[1]}) {
      if (term == nullptr || term->field == nullptr) continue;
      // Whatever one side or axis does, another may undo.
      for (int index = 0; index < term->field->NumberSlots(); ++index) {
        const FieldSlot slot{term->field, index};
        if (std::ranges::count(named_, slot) == 0) named_.push_back(slot);
      }
    }
  }
}

Case Neighbourhood::Draw(size_t rarity, const Term* focus) {
  Case start = random_.Among(shrunk_);
  if (start.setups.size() > 1 && random_.OneIn(8)) start.setups.erase(start.setups.begin());
  const Case& fuzzed = random_.Among(fuzzed_);
  return Edited(start, [&](Case& c) {
    for (const Field& field : c.op->fields) {
      // A pool of threads can cost as much as a hundred cases.
      const size_t one_in = field.tag == fields::kThreads.tag ? 16 * rarity : rarity;
      if (!field.IsDefault(c.setups.back()) || !random_.OneIn(one_in)) continue;
      const size_t first =
          field.Has(Field::kPerSetup) && random_.OneIn(2) ? c.setups.size() - 1 : 0;
      for (Settings& setup : std::span(c.setups).subspan(first))
        field.Copy(fuzzed.setups[0], setup);
    }
    const Case& donor = random_.OneIn(2) ? fuzzed : random_.Among(shrunk_);
    if (focus != nullptr && focus->field != nullptr && focus->field->Slots() > 0 &&
        !random_.OneIn(3))
      Nudge(c, {focus->field, focus->slot}, donor);
    for (uint32_t changes = random_.Below(4); changes > 0; --changes) {
      const FieldSlot slot = random_.Among(named_.empty() || random_.OneIn(4) ? slots_ : named_);
      random_.OneIn(4) ? Exchange(c, slot) : Nudge(c, slot, donor);
    }
    kernel_.domain.Project(c);
  });
}

void Neighbourhood::Nudge(Case& c, FieldSlot slot, const Case& donor) {
  const Field& field = *slot.field;
  const size_t setup = random_.Below(c.setups.size());
  const double now = field.Get(c.setups[setup], slot.index);
  const double lent = field.Get(donor.setups.back(), slot.index);
  const double simplest = field.Default(slot.index), small = random_.Below(8);
  const double fraction = random_.Below(1024) / 1024.0;
  const double anywhere[] = {simplest, lent};
  const double nearby[] = {simplest,
                           lent,
                           now - 1,
                           now + 1,
                           now + 1 + small,
                           2 * now + small,
                           now + kWholeTiles,
                           field.min + small,
                           std::ceil(now * fraction),
                           std::ceil(lent * fraction)};
  const bool is_number = !field.IsReal() && simplest >= field.min;
  const double value = is_number ? random_.Among(nearby) : random_.Among(anywhere);
  if (CanHold(field, slot.index, value)) SetSlot(c, setup, field, slot.index, value);
}

// What one size brings about, another may too, as they do in a count of rows or of elements.
void Neighbourhood::Exchange(Case& c, FieldSlot slot) {
  const auto is_like = [&](FieldSlot other) {
    return other.field->IsReal() == slot.field->IsReal() && other.field->min == slot.field->min;
  };
  std::vector<FieldSlot> others;
  std::copy_if(slots_.begin(), slots_.end(), std::back_inserter(others), is_like);
  const FieldSlot other = random_.Among(others);
  for (Settings& setup : c.setups) {
    const double a = slot.field->Get(setup, slot.index), b = other.field->Get(setup, other.index);
    if (!CanHold(*slot.field, slot.index, b) || !CanHold(*other.field, other.index, a)) continue;
    slot.field->Set(setup, slot.index, b);
    other.field->Set(setup, other.index, a);
  }
}

}  // namespace lanefuzz
