// Conditions on cases. One language serves kernels' domains, findings and known bugs.
#pragma once

#include <vector>

#include "testers/case/facts.h"
#include "testers/case/term.h"

namespace lanefuzz {

struct Condition {
  enum Relation { kEqual, kUnequal, kAtLeast, kAtMost };

  const Term* term;
  Relation relation;
  double value;
  int modulus = 0;  // if not 0, the term's residue is compared

  bool Accepts(double term_value) const;
  bool Holds(const Facts& facts) const { return Accepts(facts[*term]); }
  bool operator==(const Condition&) const = default;
};

// A conjunction; empty, it always holds.
using Predicate = std::vector<Condition>;

bool Holds(const Predicate& predicate, const Facts& facts);

// Whether one of the case's set-ups meets every condition.
bool Matches(const Predicate& predicate, const Case& c);

}  // namespace lanefuzz
