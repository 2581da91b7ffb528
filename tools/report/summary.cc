#include "tools/report/summary.h"

#include <fmt/core.h>

#include <algorithm>

#include "testers/text/case_line.h"
#include "testers/triage/describe.h"

namespace lanefuzz {
namespace {

double Percent(uint64_t part, uint64_t whole) {
  return 100.0 * static_cast<double>(part) / static_cast<double>(std::max<uint64_t>(whole, 1));
}

std::string Remarks(const KernelReport& kernel) {
  std::string text = kernel.cases == 0             ? "  NEVER RAN"
                     : kernel.cases == kernel.weak ? "  ONLY WEAK CASES"
                                                   : "";
  if (kernel.avoided > 0) text += fmt::format("  {} avoided", kernel.avoided);
  if (kernel.declined > 0) text += fmt::format("  {} declined", kernel.declined);
  return kernel.skip_reason.empty() ? text : fmt::format("{}: {}", text, kernel.skip_reason);
}

}  // namespace

std::string Summary(const Report& report) {
  size_t width = 0;
  for (const KernelReport& kernel : report.kernels) width = std::max(width, kernel.name.size());
  std::string text = fmt::format("{:<{}} {:>10} {:>6}\n", "kernel", width, "cases", "weak");
  uint64_t runs = 0, weak = 0;
  size_t ran = 0;
  for (const KernelReport& kernel : report.kernels) {
    text += fmt::format("{:<{}} {:>10} {:>5.1f}%{}\n", kernel.name, width, kernel.cases,
                        Percent(kernel.weak, kernel.cases), Remarks(kernel));
    runs += kernel.cases;
    weak += kernel.weak;
    ran += kernel.cases > 0 ? 1 : 0;
  }
  size_t known_count = 0;
  for (const bool known : {true, false}) {
    for (const Finding& finding : report.findings) {
      if (finding.known != known) continue;
      text += "\n" + DescribeFinding(finding, report.repro);
      known_count += known ? 1 : 0;
    }
  }
  for (const Failure& failure : report.unsorted) {
    text += "\n" + DescribeFailure(failure) +
            Labelled("not shrunk", "the next run in this folder will") +
            Labelled("reproduce",
                     fmt::format("{} {}", report.repro, ShellQuote(FormatCase(failure.c))));
  }
  text += "\n";
  for (const Finding& finding : report.fixed)
    text += fmt::format("FIXED {}: {}\n", finding.id, FormatCase(finding.example.c));
  for (const std::string& id : report.stale)
    text += fmt::format("STALE known bug {}: its case no longer fails\n", id);
  return text + fmt::format(
                    "{} cases in {:.1f} s on {} of {} kernels, {:.1f}% weak{}: {} new findings, {} "
                    "known\n",
                    report.cases, report.seconds, ran, report.kernels.size(), Percent(weak, runs),
                    report.interrupted ? ", interrupted" : "", report.CountNew(), known_count);
}

}  // namespace lanefuzz
