// Phrases that the reports share.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "fuzz/report/report.h"

namespace lanefuzz {

// "1 case", "2 cases".
std::string Counted(uint64_t count, std::string_view noun);

double Percent(uint64_t part, uint64_t whole);

// The command that runs the failure's case again.
std::string ReproLine(const Report& report, const Failure& failure);

// A failure of Report::unsorted, on a few lines.
std::string DescribeUnsorted(const Report& report, const Failure& failure);

}  // namespace lanefuzz
