// Semantic coverage: what a case exercises, beyond the edges of a kernel's code. For a prebuilt
// library it is all the guidance that an engine gets.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "testers/case/predicate.h"

namespace lanefuzz {

inline constexpr uint32_t kFeatureCounters = 1 << 14;

// The named features of one operator. Observations come first, with their own bits.
class FeatureTable {
 public:
  explicit FeatureTable(const Operator& op);

  const std::vector<std::string>& names() const { return names_; }
  // A bit for each name that is true of the set-up.
  uint64_t Of(const Facts& facts) const;

 private:
  std::vector<std::string> names_;
  std::vector<Predicate> predicates_;  // of the names after the observations
};

}  // namespace lanefuzz
