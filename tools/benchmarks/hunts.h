// Times searches for planted faults and catalogued bugs, by this commit or the released one.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "tools/benchmarks/build.h"

namespace lanefuzz::bench {

inline constexpr const char* kHuntedLibraries[] = {"xnnpack", "onednn"};

// Processor seconds, by what was found: "fault/NAME" or "LIBRARY/NAME:OPERATOR".
using Times = std::map<std::string, double>;

struct Hunt {
  Build build;
  uint32_t seed;
  double limit;  // in seconds
  int jobs;

  // What is not found within the limit is left out.
  Times For(const std::vector<std::string>& names) const;
};

// The planted faults of that build, and the catalogued bugs in its operators and libraries.
std::vector<std::string> AllWithinReachOf(const Build& build);

}  // namespace lanefuzz::bench
