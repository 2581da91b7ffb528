// The parts of the built-in x86 plug-in that a mutant is built into: one row of an ISA's tables, or
// a whole source file, such as a driver's.
#pragma once

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "tools/benchmarks/workshop.h"

namespace lanefuzz::bench {

using Line = std::pair<std::string, size_t>;  // a file, and an index

struct Subject {
  std::string name, unit;
  Edits edits;              // that leave the unit this row alone
  std::string kernels;      // that run its code, as a pattern for fnmatch with FNM_EXTMATCH
  std::set<Line> code;      // the lines that it has instructions from
  bool is_classic = false;  // a row of microkernels for SSE4.1 or AVX2
};

std::vector<Subject> SubjectsOf(const Workshop& workshop, int jobs);

// Links `object` in place of the subject's unit, into a plug-in that has only the subject's
// kernels.
void LinkAlone(const Subject& subject, const std::filesystem::path& object,
               const Workshop& workshop, const std::filesystem::path& plugin);

}  // namespace lanefuzz::bench
