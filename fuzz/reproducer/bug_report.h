// A finding as Markdown, to paste into a library's issue tracker.
#pragma once

#include <string>

#include "fuzz/reproducer/transcript.h"
#include "fuzz/triage/finding.h"

namespace lanefuzz {

struct BugReport {
  const Transcript& transcript;
  const Finding* finding;  // null if the failure was not explained
  std::string version, cpu;
  std::string file_name, source;  // of the standalone file

  std::string Markdown() const;
};

}  // namespace lanefuzz
