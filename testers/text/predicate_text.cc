#include "testers/text/predicate_text.h"

#include <fmt/format.h>

#include <cmath>

#include "testers/text/value.h"
#include "testers/text/words.h"

namespace lanefuzz {
namespace {

// In the order of Condition::Relation.
constexpr std::string_view kRelations[] = {"==", "!=", ">=", "<="};
constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyz_";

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

const Term* FindCount(const Operator& op, std::string_view name) {
  const auto term = std::ranges::find(op.terms, name, &Term::name);
  return term != op.terms.end() && CanDivide(*term) ? &*term : nullptr;
}

// The left side of a condition on several terms: a product, or one term modulo another.
Condition ParseCompound(const Operator& op, std::string_view text) {
  const bool is_residue = text.find('%') != std::string_view::npos;
  const std::vector<std::string_view> names = Split(text, is_residue ? '%' : '*');
  Condition condition{};
  if (names.size() > (is_residue ? 2 : 1 + condition.factors.size()) ||
      (is_residue && text.find('*') != std::string_view::npos)) {
    throw BadInput("{} is neither a product of up to three terms nor one term modulo another",
                   Quoted(text));
  }
  for (size_t i = 0; i < names.size(); ++i) {
    const Term* term = FindCount(op, FindTerm(op, names[i]).name);
    if (term == nullptr) throw BadInput("in {}: {} is not a count", Quoted(text), names[i]);
    (i == 0 ? condition.term : is_residue ? condition.divisor : condition.factors[i - 1]) = term;
  }
  return condition;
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
  const Term* count = FindCount(op, text.substr(0, begin));
  const Term* rival = count != nullptr ? FindCount(op, text.substr(end)) : nullptr;
  if (rival != nullptr && (symbol == ">" || symbol == "<")) {
    if (symbol == "<") std::swap(count, rival);
    return predicate.push_back({count, Condition::kAtLeast, 1, 0, nullptr, {}, rival});
  }
  const auto* found = std::find(std::begin(kRelations), std::end(kRelations), symbol);
  if (found == std::end(kRelations))
    throw UnknownName("relation", symbol, {std::begin(kRelations), std::end(kRelations)});
  const auto relation = static_cast<Condition::Relation>(found - kRelations);
  if (rival != nullptr) return predicate.push_back({count, relation, 0, 0, nullptr, {}, rival});

  const std::vector<std::string_view> left = Split(text.substr(0, begin), '%');
  const bool by_term = left.size() > 1 && left[1].find_first_of(kLetters) == 0;
  if (by_term || text.find('*') < begin) {
    Condition& c = predicate.emplace_back(ParseCompound(op, text.substr(0, begin)));
    c.relation = relation;
    c.value = ParseNumber(text.substr(end));
    if (std::isnan(c.value)) throw BadInput("in {}: nothing compares with nan", Quoted(text));
    return;
  }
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
  const bool is_extent = terms[0]->is_slot && terms[0]->field->syntax == Field::kExtents;
  if (modulus != 0 && !terms[0]->is_count && !is_extent)
    throw BadInput("{} has no residue", terms[0]->name);
  for (size_t i = 0; i < terms.size(); ++i) {
    predicate.push_back({terms[i], relation, ParseOperand(*terms[i], values[i % values.size()]),
                         static_cast<int>(modulus)});
  }
}

}  // namespace

std::string FormatCondition(const Condition& c) {
  const Term& term = *c.term;
  if (c.rival != nullptr) {
    return fmt::format("{} {} {}", term.name, c.value == 0 ? kRelations[c.relation] : ">",
                       c.rival->name);
  }
  std::string left = term.name;
  for (const Term* factor : c.factors) left += factor != nullptr ? " * " + factor->name : "";
  if (c.divisor != nullptr) left += " % " + c.divisor->name;
  if (c.modulus != 0) left += fmt::format(" % {}", c.modulus);
  return fmt::format("{} {} {}", left, kRelations[c.relation],
                     term.is_slot && !c.IsCompound() ? FormatSlot(*term.field, term.slot, c.value)
                                                     : FormatNumber(c.value));
}

std::string FormatPredicate(const Predicate& predicate) {
  std::vector<std::string> parts;
  for (const Condition& condition : predicate) parts.push_back(FormatCondition(condition));
  return parts.empty() ? "always" : fmt::format("{}", fmt::join(parts, " and "));
}

Predicate ParsePredicate(const Operator& op, std::string_view text) {
  Predicate predicate;
  if (Trimmed(text).empty()) return predicate;
  const std::string lower = Replaced(Plain(text), "&&", " and ") + " and";
  std::string condition;
  for (const std::string_view word : Words(lower)) {
    if (word == "or" || word.find("||") != std::string_view::npos)
      throw BadInput("there is no 'or': in a known bug, use two `when` lines");
    if (word == "and") {
      ParseCondition(op, std::exchange(condition, ""), predicate);
    } else {
      condition += word;
    }
  }
  return predicate;
}

}  // namespace lanefuzz
