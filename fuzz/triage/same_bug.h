// One bug has many shrunk cases: a dilation may be along either axis, and a tail starts at another
// size on another ISA. These rules tell such cases from those of two bugs.
#pragma once

#include <optional>
#include <vector>

#include "fuzz/triage/finding.h"
#include "testers/worker/backend.h"

namespace lanefuzz {

// Whether a kernel is known that has both findings.
bool ShareAKernel(const Finding& a, const Finding& b);

// If two findings of one operator are one bug: the first, widened to hold the second.
std::optional<Finding> AsOneBug(Judge& judge, const std::vector<Finding>& findings, size_t first,
                                size_t second);

// Operators may share code. A finding that repeats one of another operator goes into its `also_in`.
std::vector<Finding> ByBug(const std::vector<Finding>& findings);

}  // namespace lanefuzz
