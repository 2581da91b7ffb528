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

// Two findings of one operator, as one.
struct Union {
  size_t earlier, later;
  Finding joint;  // the earlier, widened to hold the later
};

// Of the findings that are the same bug as the one at `index`, takes the likeliest.
std::optional<Union> FindSameBug(Judge& judge, const std::vector<Finding>& findings, size_t index);

// Operators may share code. A finding that repeats one of another operator goes into its `also_in`.
std::vector<Finding> ByBug(const std::vector<Finding>& findings);

}  // namespace lanefuzz
