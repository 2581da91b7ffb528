// The files that go with a bug report.
#pragma once

#include <string>
#include <vector>

#include "tools/cli/case_arguments.h"

namespace lanefuzz {

// The run that --dump and --standalone show.
struct Exhibit {
  const Trial* trial;
  const Kernel* kernel;
  bool failed;
  const Finding* finding = nullptr;  // that explains it
};

// Throws BadInput for what is wrong with those options, before anything has run.
void CheckEvidenceOptions(const Options& options, const std::vector<Trial>& trials);
// Writes what they ask for, if anything, and prints the paths.
void WriteEvidence(const Options& options, Subject& subject, const Exhibit& exhibit);

// A line that reads back, and is short: long lists of elements go to files under lanefuzz-out.
std::string LineWithLongDataSaved(const Kernel& kernel, const Case& c);

}  // namespace lanefuzz
