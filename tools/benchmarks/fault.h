// Planted faults, as faults.txt describes them.
#pragma once

#include <filesystem>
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
std::vector<Fault> ParseFaults(std::string_view text, const std::filesystem::path& checkout = ".");
std::vector<Fault> FaultsOf(const std::filesystem::path& checkout);

// Links a plug-in that has the fault.
void Plant(const Fault& fault, const Workshop& workshop, const std::filesystem::path& plugin);

}  // namespace lanefuzz::bench
