#include "fuzz/report/wording.h"

#include <fmt/core.h>

#include <algorithm>

#include "fuzz/triage/describe.h"
#include "testers/text/case_line.h"

namespace lanefuzz {

std::string Counted(uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

double Percent(uint64_t part, uint64_t whole) {
  return 100.0 * static_cast<double>(part) / static_cast<double>(std::max<uint64_t>(whole, 1));
}

std::string ReproLine(const Report& report, const Failure& failure) {
  return fmt::format("{} {}", report.repro, ShellQuote(FormatCase(failure.c)));
}

std::string DescribeUnsorted(const Report& report, const Failure& failure) {
  return DescribeFailure(failure) + Labelled("not shrunk", "the next run in this folder will") +
         Labelled("reproduce", ReproLine(report, failure));
}

}  // namespace lanefuzz
