// A case's tensors and allowed values, as definitions of C.
#pragma once

#include <vector>

#include "fuzz/reproducer/c_helpers.h"
#include "testers/check/kernel.h"

namespace lanefuzz {

// The arrays that the transcriber names, and `check_output`, which knows only the kinds of allowed
// value that this case has.
std::vector<Definition> CData(const Kernel& kernel, const Case& c);

}  // namespace lanefuzz
