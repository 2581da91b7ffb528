// Findings on a kernel that scales with its vectors. One bug shows at each length with another
// size, and often in another way.
#pragma once

#include <string>
#include <vector>

#include "fuzz/triage/finding.h"
#include "testers/worker/backend.h"

namespace lanefuzz {

// Failures of the same kernel at the lengths where the finding's own cases pass: of `original`,
// which they were shrunk from, and of longer versions of them.
std::vector<Failure> FailuresAtOtherLengths(Judge& judge, const Finding& finding,
                                            const Failure& original);

// Whether two findings are one bug, as it shows at two lengths.
bool DifferByLength(const Finding& a, const Finding& b);

// Such as "fails at 128 and 512 bits, passes at 256"; empty if the kernel does not scale.
std::string DescribeLengths(const Finding& finding);

}  // namespace lanefuzz
