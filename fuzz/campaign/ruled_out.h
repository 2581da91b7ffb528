#pragma once

#include <vector>

#include "fuzz/report/report.h"
#include "testers/check/kernel.h"

namespace lanefuzz {

// Marks the features and tile residues that each kernel's type or domain rules out, so that the
// report can tell them from gaps. Whatever is in doubt stays a gap.
void MarkRuledOut(const std::vector<const Kernel*>& kernels, Report& report);

}  // namespace lanefuzz
