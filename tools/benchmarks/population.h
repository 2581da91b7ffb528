// The mutants of the built-in x86 microkernels. A mutant is one changed line, compiled into one row
// of an ISA's tables. They follow from the source alone, so every run and sample draws on the same.
#pragma once

#include <string>
#include <vector>

#include "tools/benchmarks/workshop.h"

namespace lanefuzz::bench {

struct Mutant {
  std::string name;  // the row, the file and the changed line
  std::string unit;
  Edits original;  // the unit, with that row alone
  Edits mutated;
};

struct Population {
  Population(const Workshop& workshop, int jobs);

  std::vector<Mutant> mutants;  // some do not compile
  Objects empty_tables;         // to link beside a mutant's unit
};

}  // namespace lanefuzz::bench
