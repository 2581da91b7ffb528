// One source file that shows a failure with the library's public API alone.
#pragma once

#include <filesystem>
#include <string>

#include "fuzz/reproducer/transcript.h"

namespace lanefuzz {

// ".c", or ".cc" for a library that links the C++ runtime. All that is not recorded suits both.
std::string_view StandaloneExtension(const Transcript& transcript);

// Throws BadInput if the case is too large for a file that people are to read.
void RequireSmallEnough(const Case& c);

// How this machine builds and runs a program for another architecture, or with a library that it
// has only unpacked.
struct CrossBuild {
  std::string arch;
  std::filesystem::path sysroot;  // empty if the architecture is its own
  std::string emulator;
  std::filesystem::path unpacked;  // the library's prefix
  std::filesystem::path loader;    // of the newer C library that it needs, which lies beside it
};

// The program exits 0 if the library does the case right, so that of a passing transcript does.
// `file_name` and `library_prefix`, which may be empty, are for the command that builds it. Throws
// BadInput if the plug-in records no calls, or has a contract that the file cannot check.
std::string StandaloneSource(const Transcript& transcript, const std::filesystem::path& file_name,
                             const std::filesystem::path& library_prefix,
                             const CrossBuild& cross = {});

}  // namespace lanefuzz
