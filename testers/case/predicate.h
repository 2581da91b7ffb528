// Conditions on cases. One language serves kernels' domains, findings and known bugs.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "testers/case/facts.h"
#include "testers/case/term.h"

namespace lanefuzz {

struct Condition {
  enum Relation { kEqual, kUnequal, kAtLeast, kAtMost };

  const Term* term;
  Relation relation;
  double value;
  int modulus = 0;                       // if not 0, the term's residue is compared
  const Term* divisor = nullptr;         // likewise, modulo another term
  std::array<const Term*, 2> factors{};  // that multiply the term; unused ones are null
  const Term* rival = nullptr;  // that the term is compared with: `value` is 0, or 1 for `>`

  // Whether it speaks of more than one term.
  bool IsCompound() const {
    return divisor != nullptr || factors[0] != nullptr || rival != nullptr;
  }

  // What is compared with `value`. `values[term]` gives a term's value, as Facts does.
  [[gnu::always_inline]] double Quantity(const auto& values) const {
    if (modulus == 0 && !IsCompound()) return values[*term];
    double quantity = values[*term] - (rival != nullptr ? values[*rival] : 0);
    for (const Term* factor : factors) quantity *= factor != nullptr ? values[*factor] : 1;
    const auto by = divisor != nullptr ? static_cast<int64_t>(values[*divisor]) : modulus;
    return by != 0 ? static_cast<double>(static_cast<int64_t>(quantity) % by) : quantity;
  }
  bool Accepts(double quantity) const {
    if (relation == kEqual || relation == kUnequal)
      return (quantity == value) == (relation == kEqual);
    return relation == kAtLeast ? quantity >= value : quantity <= value;
  }
  bool Holds(const auto& values) const { return Accepts(Quantity(values)); }
  bool operator==(const Condition&) const = default;
};

// A conjunction; empty, it always holds.
using Predicate = std::vector<Condition>;

// Whether a term is a whole number from 1 up, so that it can be part of a compound condition.
bool CanDivide(const Term& term);

bool Holds(const Predicate& predicate, const Facts& facts);

// Whether one of the case's set-ups meets every condition.
bool Matches(const Predicate& predicate, const Case& c);

}  // namespace lanefuzz
