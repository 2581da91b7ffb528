#pragma once

#include <string_view>
#include <vector>

#include "testers/case/operator.h"

namespace lanefuzz {

const std::vector<Operator>& Operators();

// Throws BadInput, which suggests the nearest name, if there is none.
const Operator& FindOperator(std::string_view name);

}  // namespace lanefuzz
