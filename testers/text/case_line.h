// Cases as lines of text, such as `max_pool type=s8 input=4x4 kernel=2x2 then batch=2`.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "testers/case/case.h"
#include "testers/case/field.h"
#include "testers/text/tensor_files.h"

namespace lanefuzz {

struct CaseWithFiles {
  Case c;
  TensorFiles files;
  // Outputs from elsewhere, to be judged in place of a kernel's.
  std::map<TensorKey, Elements> outputs;
};

// A longer list of elements is not for people to read.
inline constexpr size_t kLongestList = 256;

// Leaves out defaults, and in a later set-up what has not changed. ParseCase gives the case back.
std::string FormatCase(const Case& c, const TensorFiles& files = {});
// The same, but a list longer than kLongestList is only counted, and then does not read back.
std::string AbridgeCase(const Case& c, const TensorFiles& files = {});

// Both throw BadInput unless the line is a valid case. Nothing is repaired. Paths in the line are
// relative to `folder`, or else to the current one. Only the second takes outputs.
Case ParseCase(std::string_view line);
CaseWithFiles ParseCaseWithFiles(std::string_view line, const std::filesystem::path& folder = {});

// Throws BadInput if the line gave an output, which only `repro` can use.
Case WithoutOutputs(CaseWithFiles read);

// A file of case lines, whose paths are relative to its folder. Both throw BadInput, naming the
// line.
std::vector<Case> ReadCases(const std::filesystem::path& path);
std::vector<CaseWithFiles> ReadCasesWithFiles(const std::filesystem::path& path);

}  // namespace lanefuzz
