// The mutants of the built-in x86 kernels and their drivers. A mutant is one changed line, compiled
// into one subject. They follow from the source alone, so every run and sample draws on the same.
#pragma once

#include <string>
#include <vector>

#include "tools/benchmarks/subjects.h"

namespace lanefuzz::bench {

struct Mutant {
  std::string name;  // the subject, the file and the changed line
  const Subject* subject;
  Edits edits;
  bool is_fresh;  // the others are of the classic subjects, and the search was tuned on them
};

// Some do not compile.
std::vector<Mutant> MutantsOf(const std::vector<Subject>& subjects);

}  // namespace lanefuzz::bench
