#include "testers/check/kernel.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "testers/case/layout.h"
#include "testers/case/validity.h"
#include "testers/operators/registry.h"
#include "testers/tensor/element.h"
#include "testers/text/predicate_text.h"
#include "testers/text/value.h"
#include "testers/text/words.h"

namespace lanefuzz {
namespace {

// Pooling gained its layout after plug-ins had been written for it, so a kernel must ask for NCHW.
Predicate ParseDomain(const Operator& op, std::string_view text) {
  Predicate conditions = ParsePredicate(op, text);
  const auto on_layout = [](const Condition& c) { return c.term->name == "layout"; };
  if (op.name.ends_with("_pool") && std::none_of(conditions.begin(), conditions.end(), on_layout))
    conditions.push_back(ParsePredicate(op, "layout == nhwc").front());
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

std::vector<Tile> ParseTiles(const Operator& op, std::string_view text) {
  std::vector<Tile> tiles;
  for (const std::string_view word : Words(text)) {
    const std::vector<std::string_view> parts = Split(word, '=');
    const Term& term = FindTerm(op, parts[0]);
    const double size = parts.size() == 2 ? ParseNumber(parts[1]) : 0;
    if (!term.is_count || !(size >= 1 && size <= kMaxTileSize && size == std::floor(size))) {
      throw BadInput("the tile {} is not a count with a size from 1 to {}", Quoted(word),
                     kMaxTileSize);
    }
    tiles.push_back({&term, static_cast<int>(size)});
  }
  if (tiles.size() > kMaxTiles) throw BadInput("it has more than {} tiles", kMaxTiles);
  return tiles;
}

void RequirePossible(const KernelDeclaration& d, const Operator& op) {
  const auto is_plain = [](unsigned char c) { return c > ' ' && c <= '~'; };
  if (d.name.empty() || d.name.size() > 200 ||
      !std::all_of(d.name.begin(), d.name.end(), is_plain)) {
    throw BadInput("a name is 1 to 200 printable ASCII characters, without spaces");
  }
  if (std::find(op.types.begin(), op.types.end(), d.type) == op.types.end()) {
    throw BadInput("{} does not have its type ({} in lf_type)", op.name, static_cast<int>(d.type));
  }
  const lf_contract& c = d.contract;
  // C lets an enum hold any number, which C++ may not read as that enum.
  const auto past = [](const auto& value, uint32_t last) {
    return std::bit_cast<uint32_t>(value) > last;
  };
  if (past(c.accumulator, LF_ACCUMULATE_F16) || past(c.requantization, LF_REQUANTIZE_GEMMLOWP) ||
      past(c.nan, LF_NAN_IGNORE) || past(c.padding, LF_PADDING_SKIPPED) ||
      past(c.empty_window, LF_EMPTY_IDENTITY)) {
    throw BadInput("its contract holds a value that is in no enum");
  }
  if (std::max({c.input_slack, c.weight_slack, c.output_slack}) > 4096)
    throw BadInput("slack is at most 4096 bytes");
  if (!(c.extra_error >= 0 && std::isfinite(c.extra_error)))
    throw BadInput("extra_error is negative or not finite");
  const lf_element weights = ElementOf(d.type, kWeights);
  const bool narrowed = c.weight_min != 0 || c.weight_max != 0;
  if (c.weight_multiple < 0 ||
      (narrowed && (c.weight_min >= c.weight_max || c.weight_min < Lowest(weights) ||
                    c.weight_max > Highest(weights)))) {
    throw BadInput("its range of weights is empty or outside their type");
  }
}

}  // namespace

Kernel::Kernel(KernelDeclaration declaration) : declared(std::move(declaration)) {
  try {
    op = &FindOperator(declared.op);
    RequirePossible(declared, *op);
    domain =
        Domain(declared.type, ParseDomain(*op, declared.domain), ParseFixed(*op, declared.fixed));
    tiles = ParseTiles(*op, declared.tiles);
    if (IsQuantized(declared.type)) {
      weight_range = {declared.contract.weight_min, declared.contract.weight_max,
                      declared.contract.weight_multiple};
    }
    const Case smallest = Fit({op, {Setup{}}});
    if (domain.Excludes(smallest) || smallest.type() != declared.type)
      throw BadInput("no valid case meets its domain");
    Validate(smallest);
  } catch (const BadInput& error) {
    throw BadInput("kernel {}: {}", Quoted(declared.name), error.what());
  }
}

std::string Kernel::Exclusion(const Case& c) const {
  if (!runnable()) return fmt::format("this CPU lacks {}", declared.missing_cpu);
  if (const auto exclusion = domain.Excludes(c)) {
    return exclusion->unmet != nullptr
               ? "it needs " + FormatCondition(*exclusion->unmet)
               : fmt::format("a later set-up cannot change {}", exclusion->changed->name);
  }
  for (const Element& weight : c.setups[0].weight_data) {
    if (!weight_range.Contains(weight.value)) return "a weight is outside its range";
  }
  return "";
}

Case Kernel::Fit(const Case& decoded) const {
  Case c = lanefuzz::Fit(decoded, domain);
  for (Setup& setup : c.setups) {
    std::erase_if(setup.weight_data,
                  [&](const Element& e) { return !weight_range.Contains(e.value); });
  }
  return c;
}

}  // namespace lanefuzz
