#include "fuzz/report/summary.h"

#include <fmt/core.h>

#include <map>

#include "fuzz/report/markup.h"
#include "fuzz/report/wording.h"
#include "fuzz/triage/describe.h"
#include "testers/text/case_line.h"

namespace lanefuzz {
namespace {

constexpr size_t kMostRemarks = 8;

// Only of kernels that were not tested as they should be. The reports have a row for each.
std::string Remarks(const std::vector<KernelReport>& kernels) {
  std::map<std::string, std::vector<const KernelReport*>> by_remark;
  for (const KernelReport& kernel : kernels) {
    const std::string skips = kernel.Skips();
    if (kernel.cases == 0) {
      by_remark["NEVER RAN" + (skips.empty() ? "" : ": " + skips)].push_back(&kernel);
    } else if (kernel.cases == kernel.weak) {
      by_remark["ONLY WEAK CASES"].push_back(&kernel);
    } else if (!skips.empty()) {
      by_remark[skips].push_back(&kernel);
    }
  }
  // Capitals sort after counts, and matter more.
  std::string text;
  size_t shown = 0, others = 0;
  for (auto remark = by_remark.rbegin(); remark != by_remark.rend(); ++remark) {
    const auto& [words, alike] = *remark;
    if (++shown > kMostRemarks) {
      others += alike.size();
      continue;
    }
    text +=
        fmt::format("{}{}: {}\n", alike[0]->name,
                    alike.size() > 1 ? fmt::format(" and {} more", alike.size() - 1) : "", words);
  }
  if (others > 0)
    text += fmt::format("{} skipped cases; see the report\n", Counted(others, "more kernel"));
  return text;
}

}  // namespace

std::string Summary(const Report& report) {
  std::string text;
  for (const Finding& finding : report.findings) {
    if (!finding.known) text += DescribeFinding(finding, report.repro) + "\n";
  }
  for (const Failure& failure : report.unsorted) text += DescribeUnsorted(report, failure) + "\n";
  for (const Finding& finding : report.findings) {
    if (!finding.known) continue;
    text +=
        fmt::format("KNOWN {}: {} seen, {} avoided\n", finding.id, finding.hits, finding.avoided);
  }
  for (const Finding& finding : report.fixed)
    text += fmt::format("FIXED {}: {}\n", finding.id, FormatCase(finding.example.c));
  for (const std::string& id : report.stale)
    text += fmt::format("STALE known bug {}: its case no longer fails\n", id);
  text += Remarks(report.kernels);
  const Report::Sums sums = report.Totals();
  text += fmt::format("{} in {:.1f} s on {} of {}, {:.1f}% weak{}: {}, {} known\n",
                      Counted(report.cases, "case"), report.seconds, sums.kernels,
                      Counted(report.kernels.size(), "kernel"), Percent(sums.weak, sums.runs),
                      report.interrupted ? ", interrupted" : "",
                      Counted(report.CountNew(), "new finding"), report.CountKnown());
  return Printable(text);
}

}  // namespace lanefuzz
