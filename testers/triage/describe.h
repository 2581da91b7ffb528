// Failures and findings, as a user reads them.
#pragma once

#include <string>
#include <string_view>

#include "testers/triage/finding.h"

namespace lanefuzz {

// One word for a shell, whatever it holds.
std::string ShellQuote(std::string_view text);

// The kind, the kernel and what went wrong, on a few lines.
std::string DescribeFailure(const Failure& failure);

// A line of the form `  label        text`.
std::string Labelled(std::string_view label, std::string_view text);

// The conditions that a finding needs, and the kernels beside `kernel` on which it fails and
// passes.
std::string DescribeScope(const Finding& finding, std::string_view kernel);

// All of the above, with its counts. `repro` is the command, which the case line is added to.
std::string DescribeFinding(const Finding& finding, std::string_view repro);

}  // namespace lanefuzz
