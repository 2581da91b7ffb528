#pragma once

#include "reference/operands.h"

namespace lanefuzz::reference {

// An input, its rows' scales and zero points if it is qd8, and then the same three for the output.
// An output with scales of its own has a float input.
Reference Convert();

}  // namespace lanefuzz::reference
