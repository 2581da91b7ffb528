// The reference of an operator that a plug-in has declared. It runs in guarded memory and under the
// sentinel, as a kernel does, and takes the blame for what it does there.
#pragma once

#include "testers/case/operator.h"

namespace lanefuzz {

// It refers to `op`. Throws BadInput unless the plug-in gave one of the two functions.
reference::Reference OwnReference(const Operator& op, const lf_operator& declared);

}  // namespace lanefuzz
