// Grouped, dilated convolution.
#pragma once

#include "reference/operands.h"

namespace lanefuzz::reference {

extern const Reference kConv;

}  // namespace lanefuzz::reference
