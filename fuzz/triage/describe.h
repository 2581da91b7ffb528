// Findings, as a user reads them.
#pragma once

#include <string>
#include <string_view>

#include "fuzz/triage/finding.h"

namespace lanefuzz {

// One word for a shell, whatever it holds.
std::string ShellQuote(std::string_view text);

// What a finding that has no conditions yet says in their place.
std::string_view UnfinishedLabel(const Finding& finding);
inline constexpr std::string_view kUnfinishedAdvice =
    "time ran out; `fuzz` in the same --out folder goes on with it";

// The conditions that a finding needs, and the kernels beside `kernel` on which it fails and
// passes.
std::string DescribeScope(const Finding& finding, std::string_view kernel);

// Its example and its scope, with its counts. `repro` is the command, which the case line is added
// to.
std::string DescribeFinding(const Finding& finding, std::string_view repro);

}  // namespace lanefuzz
