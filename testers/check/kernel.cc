#include "testers/check/kernel.h"

#include <algorithm>
#include <cmath>

#include "testers/case/layout.h"
#include "testers/case/validity.h"
#include "testers/check/contract.h"
#include "testers/operators/registry.h"
#include "testers/text/predicate_text.h"
#include "testers/text/value.h"
#include "testers/text/words.h"

namespace lanefuzz {
namespace {

// A domain leaves open what it does not name, so a field that plug-ins were written without must be
// asked for.
Predicate ParseDomain(const Operator& op, std::string_view text) {
  Predicate conditions = ParsePredicate(op, text);
  for (const Term& term : op.terms) {
    if (std::ranges::any_of(conditions, [&](auto& c) { return c.term == &term; })) continue;
    if (term.name == kEmptyTerm) conditions.push_back({&term, Condition::kEqual, 0});
    if (term.is_slot && term.field->Has(Field::kOptIn))
      conditions.push_back({&term, Condition::kEqual, term.field->Default(term.slot)});
  }
  return conditions;
}

std::vector<const Field*> ParseFixed(const Operator& op, std::string_view text) {
  std::vector<const Field*> fixed;
  for (const std::string_view name : Words(text)) {
    const Field* field = op.FindField(name);
    if (field == nullptr)
      throw BadInput("`fixed` names {}, which is no field of {}", Quoted(name), op.name);
    fixed.push_back(field);
  }
  return fixed;
}

std::vector<Tile> ParseTiles(const Operator& op, std::string_view text, int most) {
  std::vector<Tile> tiles;
  for (const std::string_view word : Words(text)) {
    const std::vector<std::string_view> parts = Split(word, '=');
    const Term& term = FindTerm(op, parts[0]);
    const double size = parts.size() == 2 ? ParseNumber(parts[1]) : 0;
    if (!term.is_count || !(size >= 1 && size <= most && size == std::floor(size))) {
      throw BadInput("the tile {} is not a count with a size from 1 to {}", Quoted(word), most);
    }
    tiles.push_back({&term, static_cast<int>(size)});
  }
  if (tiles.size() > kMaxTiles) throw BadInput("it has more than {} tiles", kMaxTiles);
  return tiles;
}

void RequireSound(const KernelDeclaration& d, const Operator& op) {
  const auto is_plain = [](unsigned char c) { return c > ' ' && c <= '~'; };
  if (d.name.empty() || d.name.size() > 200 ||
      !std::all_of(d.name.begin(), d.name.end(), is_plain)) {
    throw BadInput("a name is 1 to 200 printable ASCII characters, without spaces");
  }
  if (std::find(op.types.begin(), op.types.end(), d.type) == op.types.end()) {
    throw BadInput("{} does not have its type ({} in lf_type)", op.name, static_cast<int>(d.type));
  }
  const lf_contract& c = d.contract;
  RequirePossible(c);
  const Format& weights = *PresetOf(d.type).weights;
  const bool narrowed = c.weight_min != 0 || c.weight_max != 0;
  if (narrowed && (c.weight_min >= c.weight_max || c.weight_min < weights.lowest ||
                   c.weight_max > weights.highest)) {
    throw BadInput("its range of weights is empty or outside their type");
  }
}

// The spelled-out elements of the operands that a range of weights is about.
void ForEachFactor(const Operator& op, auto& setup, auto visit) {
  for (const Operand& operand : op.operands) {
    if (operand.is_factor && operand.FormatIn(setup).is_quantized())
      visit(operand.fields[Field::kData]->ElementsOf(setup));
  }
}

}  // namespace

Kernel::Kernel(KernelDeclaration declaration) : declared(std::move(declaration)) {
  try {
    op = &FindOperator(declared.op);
    RequireSound(declared, *op);
    domain =
        Domain(declared.type, ParseDomain(*op, declared.domain), ParseFixed(*op, declared.fixed));
    tiles = ParseTiles(*op, declared.tiles, declared.MaxTileSize());
    weight_range = {declared.contract.weight_min, declared.contract.weight_max,
                    declared.contract.weight_multiple};
    const Case smallest = Fit({op, {Settings{}}});
    if (domain.Excludes(smallest) || smallest.type() != declared.type)
      throw BadInput("no valid case meets its domain");
    Validate(smallest);
  } catch (const BadInput& error) {
    throw BadInput("kernel {}: {}", Quoted(declared.name), error.what());
  }
}

bool Kernel::IsFor(const Case& c) const {
  if (c.op != op || c.type() != declared.type) return false;
  Case projected{op, {c.setups[0]}};
  domain.Project(projected);
  for (const Field& field : op->fields) {
    if (field.Has(Field::kSelects) && !field.Equal(c.setups[0], projected.setups[0])) return false;
  }
  return std::ranges::all_of(op->operands, [&](const Operand& operand) {
    return &operand.FormatIn(c.setups[0]) == &operand.FormatIn(projected.setups[0]);
  });
}

std::string Kernel::Exclusion(const Case& c) const {
  if (!runnable()) return fmt::format("this CPU lacks {}", declared.missing_cpu);
  if (const auto exclusion = domain.Excludes(c)) {
    if (exclusion->spelled != nullptr)
      return fmt::format("its condition on data rules out {}", exclusion->spelled->name);
    return exclusion->unmet != nullptr
               ? "it needs " + FormatCondition(*exclusion->unmet)
               : fmt::format("a later set-up cannot change {}", exclusion->changed->name);
  }
  bool is_outside = false;
  ForEachFactor(*op, c.setups[0], [&](const Elements& elements) {
    for (const Element& e : elements) is_outside |= !weight_range.Contains(e.value);
  });
  return is_outside ? "a weight is outside its range" : "";
}

Case Kernel::Fit(const Case& decoded) const {
  Case c = lanefuzz::Fit(decoded, domain);
  for (Settings& setup : c.setups) {
    ForEachFactor(*op, setup, [&](Elements& elements) {
      std::erase_if(elements, [&](const Element& e) { return !weight_range.Contains(e.value); });
    });
  }
  return c;
}

}  // namespace lanefuzz
