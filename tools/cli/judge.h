// What `repro` does with a case that gives its output.
#pragma once

#include <string>

#include "tools/cli/case_arguments.h"

namespace lanefuzz {

struct Judgement {
  bool passed;
  std::string text;
};

// Under the contract that --contract names.
Judgement JudgeGivenOutput(const Options& options, Subject& subject, const Trial& trial);

}  // namespace lanefuzz
