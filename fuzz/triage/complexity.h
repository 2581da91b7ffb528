#pragma once

#include <compare>
#include <cstddef>

#include "testers/case/case.h"

namespace lanefuzz {

// The order in which the shrinker descends. It has no endless chain, so shrinking ends.
struct Complexity {
  explicit Complexity(const Case& c);

  size_t setups = 0;
  int slots = 0;    // that the case line has to name
  double size = 0;  // how far they are from their simplest values
  int32_t seed = 0;

  auto operator<=>(const Complexity&) const = default;
};

}  // namespace lanefuzz
