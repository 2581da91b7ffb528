// The parts that report.html is made of.
#pragma once

#include <string_view>

#include "fuzz/report/markup.h"
#include "fuzz/report/report.h"

namespace lanefuzz {

extern const std::string_view kStyleSheet;

// New findings first; then flaky, unsorted, known, fixed and stale ones.
Markup FindingsSection(const Report& report);

// For each operator, its kernels against tile residues and features.
Markup KernelsSection(const Report& report);

}  // namespace lanefuzz
