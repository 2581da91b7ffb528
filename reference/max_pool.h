// The largest element of each window. Padding takes no part.
#pragma once

#include "reference/operands.h"

namespace lanefuzz::reference {

extern const Reference kMaxPool;

}  // namespace lanefuzz::reference
