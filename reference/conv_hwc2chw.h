// Every row of a convolution. Tensors are in logical order, so the change of layout does not show.
#pragma once

#include "reference/operands.h"

namespace lanefuzz::reference {

extern const Reference kConvHwc2Chw;

}  // namespace lanefuzz::reference
