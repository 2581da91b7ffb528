// Softmax over the channels of each pixel.
#pragma once

#include "reference/operands.h"

namespace lanefuzz::reference {

extern const Reference kSoftmax;

}  // namespace lanefuzz::reference
