#pragma once

#include <string>
#include <string_view>

namespace lanefuzz {

// Those of the space-separated features that this CPU lacks. Another architecture's count as
// lacking. Throws BadInput for a name that we do not know.
std::string MissingCpuFeatures(std::string_view features);

}  // namespace lanefuzz
