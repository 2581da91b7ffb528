#pragma once

#include <set>
#include <string>

#include "testers/check/kernel.h"

namespace lanefuzz {

// Adds inputs that take each of the kernel's tiles through every residue that its domain allows,
// alone and after a whole tile, and on to a third tile. A campaign starts with them.
void AddSweep(const Kernel& kernel, std::set<std::string>& inputs);

}  // namespace lanefuzz
