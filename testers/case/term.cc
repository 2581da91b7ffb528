#include "testers/case/term.h"

#include <algorithm>
#include <cmath>

#include "reference/survey.h"
#include "testers/case/facts.h"
#include "testers/case/layout.h"

namespace lanefuzz {
namespace {

double ReadSlot(const Field& field, int slot, const Facts& f) {
  return field.resolve != nullptr ? field.resolve(field, slot, f) : field.Get(f.setup, slot);
}

double ReadLargestSlot(const Term& term, const Facts& f) {
  double largest = 0;
  for (int slot = 0; slot < term.field->NumberSlots(); ++slot)
    largest = std::max(largest, ReadSlot(*term.field, slot, f));
  return largest;
}

// 1 if the first input has more elements than in the set-up before, -1 if fewer.
double ReadGrowth(const Term&, const Facts& f) {
  if (f.index == 0) return 0;
  const double now = CountElements(f.first_input());
  const double before = CountElements(f.op.geometry(f.previous).shapes[0]);
  return now > before ? 1 : now < before ? -1 : 0;
}

double ReadClamped(const Term&, const Facts& f) {
  return f.setup[fields::kOutputMin] != -kInf || f.setup[fields::kOutputMax] != kInf ? 1 : 0;
}

bool SpellsAny(const Facts& f, const auto& is_wanted) {
  return std::ranges::any_of(
      std::span(f.op.operands).first(f.op.first_output), [&](const Operand& operand) {
        return std::ranges::any_of(
            operand.fields[Field::kData]->ElementsOf(f.setup),
            [&](const Element& e) { return is_wanted(e.value, operand.FormatIn(f.setup)); });
      });
}

// These two are 1 if an operand may hold such a value, whether generated or spelled.
double ReadNonFinite(const Term&, const Facts& f) {
  return f.setup[fields::kData] == Data::special ||
         SpellsAny(f, [](double x, const Format& format) {
           return format.is_float() && !std::isfinite(format.Nearest(x));
         });
}

double ReadDenormal(const Term&, const Facts& f) {
  const Data data = f.setup[fields::kData];
  return data == Data::tiny || data == Data::special ||
         SpellsAny(f, [](double x, const Format& format) {
           return format.is_float() && reference::IsDenormal(x, *format.precision);
         });
}

double ReadUnusualData(const Term&, const Facts& f) {
  return f.setup[fields::kData] != Data::varied ||
         SpellsAny(f, [](double, const Format&) { return true; });
}

// 1 if an extent is 0.
double ReadEmpty(const Term&, const Facts& f) {
  for (const Field& field : f.op.fields) {
    for (int slot = 0; field.Has(Field::kMayBeEmpty) && slot < field.Slots(); ++slot) {
      if (field.IsEmpty(field.Get(f.setup, slot))) return 1;
    }
  }
  return 0;
}

void AddFieldTerms(const Field& field, std::vector<Term>& general, std::vector<Term>& specific) {
  const std::string name(field.name);
  if (field.syntax == Field::kElements) {
    general.push_back(
        {"spelled(" + name + ")",
         [](const Term& t, const Facts& f) { return t.field->IsDefault(f.setup) ? 0.0 : 1.0; },
         &field});
    return;
  }
  if (field.Slots() > 1 && field.syntax != Field::kAxes)
    general.push_back({"max(" + name + ")", ReadLargestSlot, &field});
  if (field.Has(Field::kPerSetup)) {
    general.push_back({"changed(" + name + ")",
                       [](const Term& t, const Facts& f) {
                         return t.field->Equal(f.setup, f.previous) ? 0.0 : 1.0;
                       },
                       &field});
  }
  const bool is_count = field.Has(Field::kWork) && field.min >= 1;
  for (int slot = 0; slot < field.Slots(); ++slot) {
    const bool whole = field.Slots() == 1;
    (whole ? general : specific)
        .push_back({whole ? name : name + "." + std::string(field.SlotName(slot)),
                    [](const Term& t, const Facts& f) { return ReadSlot(*t.field, t.slot, f); },
                    &field, slot, true, is_count});
  }
}

}  // namespace

std::vector<Term> MakeTerms(const Operator& op) {
  std::vector<Term> terms = {{"setup", [](const Term&, const Facts& f) { return f.index + 1.0; }}};
  std::vector<Term> specific;
  const auto extent =
      std::ranges::find_if(op.fields, [](const Field& f) { return f.Has(Field::kMayBeEmpty); });
  if (extent != op.fields.end()) terms.push_back({std::string(kEmptyTerm), ReadEmpty, &*extent});
  for (const Field& field : op.fields) AddFieldTerms(field, terms, specific);

  // What a set-up resizes, with a whole size before a single count.
  std::vector<std::string_view> sizes;
  for (const Field& field : op.fields) {
    if ((field.flags & (fields::kResizable | Field::kGap)) == fields::kResizable &&
        field.tag != fields::kRuns.tag)
      sizes.push_back(field.name);
  }
  std::ranges::stable_sort(sizes, {}, [&](auto name) { return op.FindField(name)->Slots() == 1; });
  std::vector<DerivedTerm> derived = op.derived;
  derived.insert(derived.end(), {{"growth", ReadGrowth, sizes},
                                 {"clamped", ReadClamped, {fields::kOutputMin.name}},
                                 {"non_finite", ReadNonFinite, {fields::kData.name}},
                                 {"denormal", ReadDenormal, {fields::kData.name}},
                                 {"unusual_data", ReadUnusualData, {fields::kData.name}}});
  for (const DerivedTerm& d : derived) {
    const auto mover = std::ranges::find_if(d.movers, [&](auto m) { return op.FindField(m); });
    if (mover == d.movers.end()) continue;
    const Field* field = op.FindField(*mover);
    (d.is_general ? terms : specific)
        .push_back({std::string(d.name), d.read, field, field->syntax == Field::kSize ? d.slot : 0,
                    false, d.is_count});
  }
  terms.insert(terms.end(), specific.begin(), specific.end());
  return terms;
}

const Term& FindTerm(const Operator& op, std::string_view name) {
  const auto found = std::ranges::find(op.terms, name, &Term::name);
  if (found != op.terms.end()) return *found;
  std::vector<std::string_view> names;
  std::ranges::transform(op.terms, std::back_inserter(names), &Term::name);
  throw UnknownName(fmt::format("term of {}", op.name), name, names);
}

}  // namespace lanefuzz
