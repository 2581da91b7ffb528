// Names an instruction from the symbols in its own file. That needs no symbolizer, so every process
// can afford it for every failure.
#pragma once

#include "testers/check/symptom.h"

namespace lanefuzz {

Site SiteOf(const void* instruction);

}  // namespace lanefuzz
