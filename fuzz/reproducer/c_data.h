// A case's tensors and allowed values, as definitions of C.
#pragma once

#include <vector>

#include "fuzz/reproducer/c_helpers.h"
#include "fuzz/reproducer/transcript.h"

namespace lanefuzz {

// The arrays that the transcriber names, and `check_output`, which knows only the kinds of allowed
// value that this case has.
std::vector<Definition> CData(const Transcript& transcript, bool is_brief);

}  // namespace lanefuzz
