// Convolution of each channel with `depth_multiplier` filters of its own.
#pragma once

#include "reference/operands.h"

namespace lanefuzz::reference {

extern const Reference kDepthwiseConv;

}  // namespace lanefuzz::reference
