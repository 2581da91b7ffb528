#include "testers/case/predicate.h"

#include <algorithm>

namespace lanefuzz {

bool CanDivide(const Term& term) {
  return term.is_count || (term.is_slot && !term.field->IsReal() && term.field->min >= 1 &&
                           term.field->Default(term.slot) >= 1);
}

bool Holds(const Predicate& predicate, const Facts& facts) {
  return std::all_of(predicate.begin(), predicate.end(),
                     [&](const Condition& c) { return c.Holds(facts); });
}

bool Matches(const Predicate& predicate, const Case& c) {
  for (size_t i = 0; i < c.setups.size(); ++i) {
    if (Holds(predicate, Facts(c, i))) return true;
  }
  return false;
}

}  // namespace lanefuzz
