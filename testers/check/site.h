// Names an instruction from the symbols in its own file. That needs no symbolizer, so every process
// can afford it for every failure.
#pragma once

#include "testers/check/symptom.h"

namespace lanefuzz {

Site SiteOf(const void* instruction);

// For a signal's handler. If the signal came inside the C or C++ library, as an assertion's does,
// this is the call that led there; otherwise it is `instruction`.
const void* FirstFrameOutsideRuntime(const void* instruction);

}  // namespace lanefuzz
