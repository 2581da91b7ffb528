// Small changes to a line of C++, made by rule so that nobody chooses them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lanefuzz::bench {

// Each has one operator, comparison, constant or intrinsic changed. The line is formatted, so its
// binary operators have spaces around them and its template brackets have none.
std::vector<std::string> Mutations(std::string_view line);

}  // namespace lanefuzz::bench
