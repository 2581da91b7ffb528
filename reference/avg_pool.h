// The mean of each window, with or without its padding.
#pragma once

#include "reference/operands.h"

namespace lanefuzz::reference {

extern const Reference kAvgPool;

}  // namespace lanefuzz::reference
