#include "testers/case/predicate.h"

#include <algorithm>

namespace lanefuzz {

bool Condition::Accepts(double term_value) const {
  if (modulus != 0) term_value = static_cast<double>(static_cast<int64_t>(term_value) % modulus);
  switch (relation) {
    case kEqual:
      return term_value == value;
    case kUnequal:
      return term_value != value;
    case kAtLeast:
      return term_value >= value;
    case kAtMost:
      return term_value <= value;
  }
  return false;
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
