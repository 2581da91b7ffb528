#include "fuzz/report/junit.h"

#include <fmt/format.h>

#include <algorithm>

#include "fuzz/report/markup.h"
#include "fuzz/report/wording.h"
#include "fuzz/triage/describe.h"

namespace lanefuzz {
namespace {

class Suite {
 public:
  Suite(const Report& report, std::string_view name)
      : name_(fmt::format("lanefuzz.{}.{}", report.backend, name)) {}

  void Pass(std::string_view test, std::string_view text) {
    Add(test, Fill("<system-out>{}</system-out>", text));
  }

  // Some readers show the text alone, and not the message.
  void Fail(std::string_view test, std::string_view type, std::string_view message,
            std::string_view text = "") {
    ++failures_;
    Add(test, Fill(R"(<failure type="{}" message="{}">{}</failure>)", type, message,
                   text.empty() ? message : text));
  }

  void Skip(std::string_view test, std::string_view message, std::string_view text = "") {
    ++skipped_;
    Add(test, Fill(R"(<skipped message="{}">{}</skipped>)", message, text));
  }

  Markup Finish(double seconds) const {
    return Fill(
        R"(<testsuite name="{}" tests="{}" failures="{}" errors="0" skipped="{}" time="{:.3f}">
{}</testsuite>
)",
        name_, tests_, failures_, skipped_, seconds, cases_);
  }

 private:
  void Add(std::string_view test, const Markup& outcome) {
    ++tests_;
    cases_ += Fill(" <testcase classname=\"{}\" name=\"{}\">{}</testcase>\n", name_, test, outcome);
  }

  std::string name_;
  Markup cases_;
  int tests_ = 0, failures_ = 0, skipped_ = 0;
};

std::string UnsortedName(size_t index) { return fmt::format("unsorted-{}", index + 1); }

Suite FindingSuite(const Report& report) {
  Suite suite(report, "findings");
  for (const Finding& finding : report.findings) {
    const Verdict& verdict = finding.example.verdict;
    const std::string text = DescribeFinding(finding, report.repro);
    if (finding.known) {
      suite.Skip(finding.id, "known bug: " + verdict.summary, text);
    } else {
      suite.Fail(finding.id, NameOf(verdict.kind),
                 (finding.flaky ? "flaky: " : "") + verdict.summary, text);
    }
  }
  for (size_t i = 0; i < report.unsorted.size(); ++i) {
    const Failure& failure = report.unsorted[i];
    suite.Fail(UnsortedName(i), NameOf(failure.verdict.kind), failure.verdict.summary,
               DescribeUnsorted(report, failure));
  }
  for (const Finding& finding : report.fixed)
    suite.Pass("fixed-" + finding.id, "no longer fails: " + ReproLine(report, finding.example));
  for (const std::string& id : report.stale)
    suite.Skip("stale-" + id, "stale known bug: its case no longer fails");
  return suite;
}

std::vector<std::string> NewFindingsOn(const std::string& kernel, const Report& report) {
  std::vector<std::string> names;
  for (const Finding& finding : report.findings) {
    const auto is_on = [&](const Finding& f) {
      return f.example.kernel == kernel || f.scope.HasKernel(kernel);
    };
    if (!finding.known && (is_on(finding) || std::ranges::any_of(finding.also_in, is_on)))
      names.push_back(finding.id);
  }
  for (size_t i = 0; i < report.unsorted.size(); ++i) {
    if (report.unsorted[i].kernel == kernel) names.push_back(UnsortedName(i));
  }
  return names;
}

Suite KernelSuite(const Report& report) {
  Suite suite(report, "kernels");
  for (const KernelReport& kernel : report.kernels) {
    if (const auto names = NewFindingsOn(kernel.name, report); !names.empty()) {
      suite.Fail(kernel.name, "finding", fmt::format("see {}", fmt::join(names, ", ")));
    } else if (kernel.cases == kernel.weak) {
      suite.Skip(kernel.name, kernel.cases == 0 ? "never ran" : "only weak cases", kernel.Skips());
    } else {
      suite.Pass(kernel.name,
                 fmt::format("{}, {} weak", Counted(kernel.cases, "case"), kernel.weak));
    }
  }
  if (report.Totals().kernels == 0) suite.Fail("any kernel", "nothing_ran", "no kernel ran");
  return suite;
}

}  // namespace

std::string ToJunit(const Report& report) {
  return Fill(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="lanefuzz">
{}{}</testsuites>
)",
              FindingSuite(report).Finish(0), KernelSuite(report).Finish(report.seconds))
      .source;
}

}  // namespace lanefuzz
