// One case that failed on one kernel, and how a user reads it.
#pragma once

#include <string>
#include <string_view>

#include "testers/case/case.h"
#include "testers/check/verdict.h"

namespace lanefuzz {

struct Failure {
  std::string kernel;
  Case c;
  Verdict verdict;
};

// The kind, the kernel and what went wrong, on a few lines.
std::string DescribeFailure(const Failure& failure);

// A line of the form `  label        text`.
std::string Labelled(std::string_view label, std::string_view text);

}  // namespace lanefuzz
