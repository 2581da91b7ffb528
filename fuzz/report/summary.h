#pragma once

#include <string>

#include "fuzz/report/report.h"

namespace lanefuzz {

// What a run prints when it ends: each kernel's cases, then the findings, the new ones last.
std::string Summary(const Report& report);

}  // namespace lanefuzz
