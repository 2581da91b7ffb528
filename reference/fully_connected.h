// Each row of the input times the weights, plus the bias.
#pragma once

#include "reference/operands.h"

namespace lanefuzz::reference {

extern const Reference kFullyConnected;

}  // namespace lanefuzz::reference
