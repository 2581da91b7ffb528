#include "fuzz/report/summary.h"

#include <fmt/core.h>

#include <algorithm>

#include "fuzz/report/markup.h"
#include "fuzz/report/wording.h"
#include "fuzz/triage/describe.h"
#include "testers/text/case_line.h"

namespace lanefuzz {
namespace {

std::string PlainRemarks(const KernelReport& kernel) {
  std::string text = kernel.cases == 0             ? "  NEVER RAN"
                     : kernel.cases == kernel.weak ? "  ONLY WEAK CASES"
                                                   : "";
  if (kernel.avoided > 0) text += fmt::format("  {} avoided", kernel.avoided);
  const std::string skips = kernel.Skips();
  return skips.empty() ? text : text + (kernel.declined > 0 ? "  " : ": ") + skips;
}

}  // namespace

std::string Summary(const Report& report) {
  size_t width = 0;
  for (const KernelReport& kernel : report.kernels) width = std::max(width, kernel.name.size());
  std::string text = fmt::format("{:<{}} {:>10} {:>6}\n", "kernel", width, "cases", "weak");
  for (const KernelReport& kernel : report.kernels) {
    text += fmt::format("{:<{}} {:>10} {:>5.1f}%{}\n", kernel.name, width, kernel.cases,
                        Percent(kernel.weak, kernel.cases), PlainRemarks(kernel));
  }
  for (const bool known : {true, false}) {
    for (const Finding& finding : report.findings) {
      if (finding.known == known) text += "\n" + DescribeFinding(finding, report.repro);
    }
  }
  for (const Failure& failure : report.unsorted) text += "\n" + DescribeUnsorted(report, failure);
  text += "\n";
  for (const Finding& finding : report.fixed)
    text += fmt::format("FIXED {}: {}\n", finding.id, FormatCase(finding.example.c));
  for (const std::string& id : report.stale)
    text += fmt::format("STALE known bug {}: its case no longer fails\n", id);
  const Report::Sums sums = report.Totals();
  text += fmt::format("{} in {:.1f} s on {} of {}, {:.1f}% weak{}: {}, {} known\n",
                      Counted(report.cases, "case"), report.seconds, sums.kernels,
                      Counted(report.kernels.size(), "kernel"), Percent(sums.weak, sums.runs),
                      report.interrupted ? ", interrupted" : "",
                      Counted(report.CountNew(), "new finding"), report.CountKnown());
  return Printable(text);
}

}  // namespace lanefuzz
