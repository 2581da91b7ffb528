#pragma once

#include "testers/operators/common.h"

namespace lanefuzz::operators {

// For an operator on images: the sizes of a layer of a well-known model, in the fields that it has.
void TakeLayer(const Operator& op, Settings& s, Random& random);

}  // namespace lanefuzz::operators
