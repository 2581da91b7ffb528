#include "fuzz/target/features.h"

#include "testers/check/verdict.h"
#include "testers/text/predicate_text.h"

namespace lanefuzz {

FeatureTable::FeatureTable(const Operator& op)
    : names_(std::begin(kObservationNames), std::end(kObservationNames)) {
  for (const auto& [name, text] : op.traits) {
    if (names_.size() == 64) break;  // a bit for each
    try {
      predicates_.push_back(ParsePredicate(op, text));
      names_.emplace_back(name);
    } catch (const BadInput&) {
      continue;  // the operator lacks a term
    }
  }
}

uint64_t FeatureTable::Of(const Facts& facts) const {
  uint64_t bits = 0;
  for (size_t i = 0; i < predicates_.size(); ++i)
    bits |= uint64_t{Holds(predicates_[i], facts)} << i;
  return bits << std::size(kObservationNames);
}

}  // namespace lanefuzz
