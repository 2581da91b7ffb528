// The cases that a kernel takes, and how a fuzzed case is brought among them.
#pragma once

#include <optional>
#include <vector>

#include "testers/case/predicate.h"

namespace lanefuzz {

class Domain {
 public:
  // Every valid case, of any type.
  Domain() = default;
  // Throws BadInput if a condition is not a bound or a multiple of a slot, or no value meets them.
  Domain(Type type, Predicate conditions, std::vector<const Field*> fixed);

  // Why a case lies outside: one of the three is set.
  struct Exclusion {
    const Condition* unmet = nullptr;
    const Field* changed = nullptr;
    const Field* spelled = nullptr;
  };
  // Whatever the case's type.
  std::optional<Exclusion> Excludes(const Case& c) const;

  // Moves each slot inside its limits, and leaves those alone that are. The case may need repair.
  void Project(Case& c) const;

  // The least value of a slot.
  double Floor(const Field& field, int slot) const;

  bool operator==(const Domain& other) const {
    return type_ == other.type_ && conditions_ == other.conditions_ && fixed_ == other.fixed_;
  }

 private:
  // The slot takes min, min + step, ... up to max.
  struct Limit {
    const Field* field;
    int slot;
    double min, max, step;
  };

  Limit& LimitOf(const Term& term);

  std::optional<Type> type_;
  Predicate conditions_;
  std::vector<const Field*> fixed_;
  std::vector<Limit> limits_;
  // Spelled-out elements may be anything, so a domain that rules out special values takes none.
  bool takes_elements_ = true;
  bool takes_empty_ = true;
};

// Brings decoded values to a valid case in `domain` that is small enough to fuzz. It keeps the
// longest axis long for as long as it can. Only a domain with no small case is missed. A case
// with a growth is then made large.
Case Fit(Case c, const Domain& domain);

}  // namespace lanefuzz
