// The first step of `minimize`, which `promote` shares.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "fuzz/reproducer/test_source.h"
#include "fuzz/triage/finding.h"
#include "tools/cli/subject.h"

namespace lanefuzz {

// How one case fared, up to the first kernel that fails.
struct CaseOutcome {
  std::optional<Failure> failure;
  Regression passing;
  std::map<std::string, std::string> lapses;

  bool ran() const { return failure || !passing.kernels.empty(); }
};

// Throws BadInput unless the command's argument holds exactly one case.
CaseOutcome RunOneCase(const Options& options, Subject& subject);

}  // namespace lanefuzz
