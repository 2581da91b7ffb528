// Cuts a runtime down to what one standalone file uses.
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

// The runtime's includes, and its definitions. Each of those uses only the ones before it.
std::string RuntimeIncludes();
std::vector<Definition> RuntimeDefinitions(Placement placement, bool is_brief);

// Those of `definitions` that `code` needs, in their order.
std::string UsedDefinitions(const std::vector<Definition>& definitions, std::string_view code);

}  // namespace lanefuzz
