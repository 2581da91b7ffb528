// A run's tensors as .npy files.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "fuzz/reproducer/transcript.h"
#include "testers/text/case_line.h"

namespace lanefuzz {

using NamedFiles = std::map<std::string, std::string>;  // content by name

// The file of a dump that reads the others back, and how it starts.
inline constexpr std::string_view kDumpCaseFile = "case.txt";
inline constexpr std::string_view kDumpMark = "# Written by `lanefuzz repro --dump`.\n";

// Inputs, allowed values, the outputs of the runs that returned, and the case file.
NamedFiles Dump(const Transcript& transcript);
// Every name that a dump may have.
std::vector<std::string> DumpFileNames();

// Adds to `files` each tensor whose list of elements is longer than kLongestList, and returns where
// a case line will find them once they are written in `folder`.
TensorFiles SaveLongTensors(const Kernel& kernel, const Case& c,
                            const std::filesystem::path& folder, NamedFiles& files);

}  // namespace lanefuzz
