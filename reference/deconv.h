// Transposed convolution. Padding crops the output, and the adjustment shows only in its shape.
#pragma once

#include "reference/operands.h"

namespace lanefuzz::reference {

extern const Reference kDeconv;

}  // namespace lanefuzz::reference
