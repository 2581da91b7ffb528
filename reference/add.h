// The sum of two tensors of one rank, where an extent of 1 broadcasts.
#pragma once

#include "reference/operands.h"

namespace lanefuzz::reference {

extern const Reference kAdd;

}  // namespace lanefuzz::reference
