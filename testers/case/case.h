// A case: an operator, and the settings of each of its set-ups.
#pragma once

#include <vector>

#include "testers/case/fields.h"

namespace lanefuzz {

struct Operator;

struct Case {
  const Operator* op = nullptr;
  std::vector<Settings> setups;  // never empty; they differ only in fields that a set-up may change
  uint32_t growth = 0;           // of a decoded case that Fit is to make large; see ladder.h

  Type type() const { return setups.front()[fields::kType]; }
  bool operator==(const Case&) const = default;
};

}  // namespace lanefuzz
