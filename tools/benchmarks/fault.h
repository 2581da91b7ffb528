// Planted faults, as faults.txt describes them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tools/benchmarks/workshop.h"

namespace lanefuzz::bench {

struct Fault {
  std::string name, kind, op;
  std::string unit;  // the one source file that is compiled with the edits
  Edits edits;
  std::string arch;  // empty for this machine's
};

// Reads the files that the faults are in. Throws BadInput if one no longer applies.
std::vector<Fault> ParseFaults(std::string_view text);

}  // namespace lanefuzz::bench
