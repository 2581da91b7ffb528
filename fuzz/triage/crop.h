// Shrinks a case that spells its data out. Other edits keep each element's coordinates, so alone
// they could never get a shape down past the element that matters.
#pragma once

#include <functional>

#include "testers/case/domain.h"

namespace lanefuzz {

// The elements that a case spells out, over all its set-ups.
size_t CountSpelled(const Case& c);

// Cuts each axis from either end, and then drops stretches of any list that is still long. `keep`
// judges a candidate, and if it is taken makes it `best`. Returns whether any was.
bool CropData(const Case& best, const Domain& domain, const std::function<bool(Case)>& keep);

}  // namespace lanefuzz
