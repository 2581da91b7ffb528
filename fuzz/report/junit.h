#pragma once

#include <string>

#include "fuzz/report/report.h"

namespace lanefuzz {

// junit.xml: a suite with a test for each finding, and one with a test for each kernel.
std::string ToJunit(const Report& report);

}  // namespace lanefuzz
