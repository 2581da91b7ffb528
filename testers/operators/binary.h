#pragma once

#include <string_view>

#include "testers/case/operator.h"

namespace lanefuzz::operators {

// An operator on the elements of two inputs that broadcast against each other.
Operator Binary(std::string_view name, const reference::Reference& reference);

}  // namespace lanefuzz::operators
