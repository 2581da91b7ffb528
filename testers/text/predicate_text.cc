#include "testers/text/predicate_text.h"

#include <fmt/format.h>

#include <cmath>

#include "testers/text/value.h"
#include "testers/text/words.h"

namespace lanefuzz {
namespace {

// In the order of Condition::Relation.
constexpr std::string_view kRelations[] = {"==", "!=", ">=", "<="};

double ParseOperand(const Term& term, std::string_view text) {
  const double value = term.is_slot ? ParseSlot(*term.field, term.slot, text) : ParseNumber(text);
  if (std::isnan(value)) throw BadInput("{} cannot be compared with nan", term.name);
  return value;
}

// The terms that a name stands for: itself, or the slots of a field.
std::vector<const Term*> Expand(const Operator& op, std::string_view name) {
  const Field* field = op.FindField(name);
  if (field == nullptr || field->Slots() <= 1) return {&FindTerm(op, name)};
  std::vector<const Term*> terms;
  for (const Term& term : op.terms) {
    const bool is_automatic = field->syntax == Field::kSides && term.slot == kAutomaticSlot;
    if (term.is_slot && term.field == field && !is_automatic) terms.push_back(&term);
  }
  return terms;
}

// `text` has no spaces.
void ParseCondition(const Operator& op, std::string_view text, Predicate& predicate) {
  if (text == "always") return;
  if (text == "dense") {
    for (const Field& field : op.fields) {
      if (field.Has(Field::kGap)) ParseCondition(op, fmt::format("{}==0", field.name), predicate);
    }
    return;
  }
  const size_t begin = text.find_first_of("=!<>");
  const size_t end = text.find_first_not_of("=!<>", begin);
  if (end == std::string_view::npos)
    throw BadInput("expected a condition such as 'batch >= 2', not {}", Quoted(text));
  const std::string_view symbol = text.substr(begin, end - begin);
  const auto* found = std::find(std::begin(kRelations), std::end(kRelations), symbol);
  if (found == std::end(kRelations))
    throw UnknownName("relation", symbol, {std::begin(kRelations), std::end(kRelations)});
  const auto relation = static_cast<Condition::Relation>(found - kRelations);

  const std::vector<std::string_view> left = Split(text.substr(0, begin), '%');
  const double modulus = left.size() > 1 ? ParseNumber(left[1]) : 0;
  if (left.size() > 2 ||
      (left.size() == 2 && !(modulus >= 1 && modulus <= 4096 && modulus == std::floor(modulus)))) {
    throw BadInput("in {}: a modulus is a whole number from 1 to 4096", Quoted(text));
  }
  const std::vector<const Term*> terms = Expand(op, left[0]);
  const std::string_view right = text.substr(end);
  std::vector<std::string_view> values =
      terms.size() == 1 ? std::vector{right}
                        : Split(right, right.find(',') != std::string_view::npos ? ',' : 'x');
  if (terms.size() > values.size() && terms[0]->field->syntax == Field::kAxes &&
      relation == Condition::kEqual) {
    values.resize(terms.size(), "none");
  }
  if (values.size() != 1 && values.size() != terms.size()) {
    throw BadInput("in {}: expected one value or {}", Quoted(text), terms.size());
  }
  if (terms.size() > 1 && relation == Condition::kUnequal) {
    throw BadInput("{} is ambiguous: name one part, such as {}, or max({})", Quoted(text),
                   terms[0]->name, left[0]);
  }
  if (modulus != 0 && !terms[0]->is_count) throw BadInput("{} has no residue", terms[0]->name);
  for (size_t i = 0; i < terms.size(); ++i) {
    predicate.push_back({terms[i], relation, ParseOperand(*terms[i], values[i % values.size()]),
                         static_cast<int>(modulus)});
  }
}

}  // namespace

std::string FormatCondition(const Condition& c) {
  const Term& term = *c.term;
  return fmt::format(
      "{}{} {} {}", term.name, c.modulus != 0 ? fmt::format(" % {}", c.modulus) : "",
      kRelations[c.relation],
      term.is_slot ? FormatSlot(*term.field, term.slot, c.value) : FormatNumber(c.value));
}

std::string FormatPredicate(const Predicate& predicate) {
  std::vector<std::string> parts;
  for (const Condition& condition : predicate) parts.push_back(FormatCondition(condition));
  return parts.empty() ? "always" : fmt::format("{}", fmt::join(parts, " and "));
}

Predicate ParsePredicate(const Operator& op, std::string_view text) {
  Predicate predicate;
  if (Trimmed(text).empty()) return predicate;
  const std::string lower = Lowercase(text) + " and";
  std::string condition;
  for (const std::string_view word : Words(lower)) {
    if (word == "and") {
      ParseCondition(op, std::exchange(condition, ""), predicate);
    } else {
      condition += word;
    }
  }
  return predicate;
}

}  // namespace lanefuzz
