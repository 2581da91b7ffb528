#include "testers/case/domain.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "testers/case/ladder.h"
#include "testers/case/validity.h"

namespace lanefuzz {
namespace {

// In multiply-adds. Generating, copying and checking an element costs about four.
constexpr double kWorkBudget = 1 << 16;

bool WithinBudget(const Case& c) {
  const CaseSize size = Measure(c);
  return size.work + 4 * size.elements + size.bytes / 8 <= kWorkBudget * c.op->budget;
}

struct Dimension {
  const Field* field = nullptr;
  int slot = 0;
  double floor = 0;
  double length = 0;  // above the floor, as a share of the field's usual range
};

// Halves the dimension that stands out most, but spares one that is unusually long until the
// others are spent. Returns false if all are.
bool Trim(Case& c, const Domain& domain) {
  Dimension longest, second;
  for (const Field& field : c.op->fields) {
    if (!field.Has(Field::kWork)) continue;
    for (int slot = 0; slot < field.Slots(); ++slot) {
      Dimension d{&field, slot, domain.Floor(field, slot)};
      for (const Settings& s : c.setups)
        d.length = std::max(d.length, (field.Get(s, slot) - d.floor) / field.usual);
      if (d.length > longest.length) std::swap(d, longest);
      if (d.length > second.length) second = d;
    }
  }
  const Dimension& d = longest.length > 1 && second.length > 0 ? second : longest;
  if (d.field == nullptr) return false;
  for (Settings& s : c.setups) {
    const double value = d.field->Get(s, d.slot);
    if (value > d.floor) d.field->Set(s, d.slot, d.floor + std::floor((value - d.floor) / 2));
  }
  return true;
}

}  // namespace

Domain::Domain(Type type, Predicate conditions, std::vector<const Field*> fixed)
    : type_(type), conditions_(std::move(conditions)), fixed_(std::move(fixed)) {
  for (const Condition& condition : conditions_) {
    if (condition.term->name == kEmptyTerm && condition.Accepts(0)) {
      takes_empty_ = takes_empty_ && condition.Accepts(1);
      continue;
    }
    const bool is_multiple = condition.relation == Condition::kEqual && condition.value == 0;
    if (!condition.term->is_slot || condition.IsCompound() ||
        condition.relation == Condition::kUnequal || (condition.modulus != 0 && !is_multiple)) {
      throw BadInput(
          "a domain takes only ==, <=, >= and % N == 0, on fields; the condition on {} is not one",
          condition.term->name);
    }
    if (condition.term->field->tag == fields::kData.tag)
      takes_elements_ &= condition.Accepts(static_cast<double>(Data::special));
    Limit& limit = LimitOf(*condition.term);
    if (condition.modulus != 0) {
      limit.step =
          static_cast<double>(std::lcm(static_cast<int64_t>(limit.step), condition.modulus));
      continue;
    }
    if (condition.relation != Condition::kAtMost) limit.min = std::max(limit.min, condition.value);
    if (condition.relation != Condition::kAtLeast) limit.max = std::min(limit.max, condition.value);
  }
  for (Limit& limit : limits_) {
    if (limit.step > 1) {
      limit.min = std::ceil(limit.min / limit.step) * limit.step;
      limit.max = std::floor(limit.max / limit.step) * limit.step;
    }
    if (limit.min > limit.max) throw BadInput("no value of {} meets the domain", limit.field->name);
  }
}

Domain::Limit& Domain::LimitOf(const Term& term) {
  for (Limit& limit : limits_) {
    if (limit.field == term.field && limit.slot == term.slot) return limit;
  }
  const Field& field = *term.field;
  return limits_.emplace_back(
      Limit{&field, term.slot,
            field.IsReal() ? -kInf : std::min<double>(field.min, field.Default(term.slot)),
            field.IsReal() ? kInf : static_cast<double>(field.limit), 1});
}

std::optional<Domain::Exclusion> Domain::Excludes(const Case& c) const {
  for (size_t i = 0; i < c.setups.size(); ++i) {
    for (const Field* field : fixed_) {
      if (!field->Equal(c.setups[i], c.setups[0])) return Exclusion{.changed = field};
    }
    if (conditions_.empty()) continue;
    const Facts facts(c, i);
    for (const Condition& condition : conditions_) {
      const Term& term = *condition.term;
      // The checker raises an automatic alignment to what the domain asks.
      if (term.field->aspect == Field::kAlignment && term.field->IsDefault(facts.setup)) continue;
      // Nothing is known of an automatic clamp's value.
      if (!condition.Holds(facts) || term.field->IsAutoClamp(term.field->Get(facts.setup)))
        return Exclusion{.unmet = &condition};
    }
    if (takes_elements_) continue;
    for (const Field& field : c.op->fields) {
      if (field.syntax == Field::kElements && !field.IsDefault(c.setups[i]))
        return Exclusion{.spelled = &field};
    }
  }
  return std::nullopt;
}

void Domain::Project(Case& c) const {
  for (Settings& s : c.setups) {
    if (type_) s.Set(fields::kType, *type_);
    for (const Field* field : fixed_) field->Copy(c.setups[0], s);
    for (const Field& field : c.op->fields) {
      if (takes_empty_ || !field.Has(Field::kMayBeEmpty)) continue;
      for (int slot = 0; slot < field.Slots(); ++slot) {
        if (field.IsEmpty(field.Get(s, slot))) field.Set(s, slot, 1);
      }
    }
    for (size_t i = 0; !takes_elements_ && i < c.op->first_output; ++i)
      c.op->operands[i].fields[Field::kData]->Reset(s);
    for (const auto& [field, slot, min, max, step] : limits_) {
      // Automatic sides would escape the limit.
      if (field->syntax == Field::kSides && slot != kAutomaticSlot)
        field->Set(s, kAutomaticSlot, 0);
      double value = field->Get(s, slot);
      if (field->aspect == Field::kAlignment && value == field->Default()) continue;
      if (field->IsAutoClamp(value)) value = field->Default();
      if (step > 1) value = std::ceil(value / step) * step;
      if (field->Has(Field::kSelects) && value < min) value += max + 1;
      // Wrapping keeps the values varied, where clamping would pile them on one bound.
      const bool wraps = value > max && field->limit > 0;
      field->Set(
          s, slot,
          wraps ? min + std::fmod(value - min, max - min + step) : std::clamp(value, min, max));
    }
  }
}

double Domain::Floor(const Field& field, int slot) const {
  for (const Limit& limit : limits_) {
    if (limit.field == &field && limit.slot == slot) return limit.min;
  }
  return field.min;
}

Case Fit(Case c, const Domain& domain) {
  const uint32_t growth = std::exchange(c.growth, 0);
  domain.Project(c);
  Case fitted;
  // Trimming goes back to the decoded values each time, since a repair may grow what was trimmed.
  do {
    fitted = c;
    domain.Project(fitted);
    Repair(fitted);
    if (domain.Excludes(fitted)) {  // a repair may have left a multiple
      domain.Project(fitted);
      Repair(fitted);
      if (domain.Excludes(fitted)) continue;
    }
    if (WithinBudget(fitted)) break;
  } while (Trim(c, domain));
  if (growth != 0 && !domain.Excludes(fitted)) Grow(fitted, domain, growth);
  return fitted;
}

}  // namespace lanefuzz
