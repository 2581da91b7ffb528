// One run of one case, as a worker's transcriber wrote it down.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "testers/check/arena.h"
#include "testers/worker/backend.h"

namespace lanefuzz {

struct Transcript {
  const Kernel* kernel;
  Case c;
  Placement placement;
  std::string library;
  Verdict verdict;
  std::array<std::string, 3> sections;  // lines of C, by lf_section
  std::vector<std::string> outputs;     // dense, for each set-up whose run returned
  std::vector<std::vector<reference::Allowed>> allowed;  // by set-up; none if the reference failed
};

// Each runs the case in a new worker, which has run nothing before.
Transcript Transcribe(const BackendSpec& spec, const Kernel& kernel, const Case& c,
                      Placement placement);
// Under the placement whose verdict says more.
Transcript Transcribe(const BackendSpec& spec, const Kernel& kernel, const Case& c);

}  // namespace lanefuzz
