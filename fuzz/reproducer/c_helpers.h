// The definitions that a standalone file's statements stand on: the checker's guarded memory and
// its checks, in a few lines of C.
#pragma once

#include <string>
#include <vector>

#include "kernels/api/lanefuzz.h"
#include "testers/check/arena.h"

namespace lanefuzz {

// It goes into a file only if something there uses its name.
struct Definition {
  std::string name, text;
};

// Each uses only those before it.
std::vector<Definition> CHelpers(Placement placement, lf_element output);

// Those of `definitions` that `code` needs, in their order.
std::string UsedDefinitions(const std::vector<Definition>& definitions, std::string_view code);

}  // namespace lanefuzz
