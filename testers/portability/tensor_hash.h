#pragma once

#include <cstdint>

#include "testers/case/case.h"

namespace lanefuzz {

// Of everything that a kernel is given, but for the shapes, which the case line holds.
uint64_t HashOfTensors(const Case& c);

}  // namespace lanefuzz
