// What `repro` writes for a bug report.
#pragma once

#include <vector>

#include "tools/cli/case_arguments.h"

namespace lanefuzz {

// Serves --standalone, for the first kernel that fails.
ExitCode WriteEvidence(const Options& options, Subject& subject, const std::vector<Trial>& trials);

}  // namespace lanefuzz
