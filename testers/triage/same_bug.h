#pragma once

#include "testers/triage/finding.h"
#include "testers/worker/backend.h"

namespace lanefuzz {

// Whether two explained findings are one bug, seen from two shrunk cases. One bug has many: a
// dilation may be along either axis, and a tail starts at another size on another ISA.
bool IsSameBug(const Judge& judge, const Finding& a, const Finding& b);

}  // namespace lanefuzz
