// Predicates as text, such as `channels % 16 == 1 and max(padding) >= 1`.
#pragma once

#include <string>
#include <string_view>

#include "testers/case/predicate.h"

namespace lanefuzz {

std::string FormatCondition(const Condition& condition);

// An empty predicate is "always".
std::string FormatPredicate(const Predicate& predicate);

// Throws BadInput. A condition on a field with several slots holds for each, and `dense` stands
// for no gaps and no border.
Predicate ParsePredicate(const Operator& op, std::string_view text);

}  // namespace lanefuzz
