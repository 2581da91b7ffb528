// Structure-aware mutation, derived from the field tables, for both engines.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "testers/case/operator.h"

namespace lanefuzz {

// Both give whole records, at least one, and at most `max_size` bytes if that allows one.
std::string Mutate(const Operator& op, std::string_view input, size_t max_size, uint64_t seed);
std::string CrossOver(const Operator& op, std::string_view a, std::string_view b, size_t max_size,
                      uint64_t seed);

}  // namespace lanefuzz
