#include <fmt/format.h>

#include "fuzz/report/html_parts.h"
#include "fuzz/report/picture.h"
#include "fuzz/report/wording.h"
#include "fuzz/triage/describe.h"
#include "fuzz/triage/lengths.h"
#include "testers/text/predicate_text.h"
#include "testers/text/words.h"

namespace lanefuzz {
namespace {

Markup Row(std::string_view label, const Markup& content) {
  return content.source.empty() ? Markup{} : Fill("<dt>{}</dt><dd>{}</dd>\n", label, content);
}

Markup KernelList(std::vector<std::string> names, const std::string& except) {
  constexpr size_t kMostUnfolded = 4;
  std::erase(names, except);
  Markup list;
  for (const std::string& name : names) list += Fill("<code>{}</code> ", name);
  if (names.size() <= kMostUnfolded) return list;
  return Fill("<details><summary>{}</summary>{}</details>", Counted(names.size(), "kernel"), list);
}

Markup Explanation(const Finding& finding) {
  Markup rows;
  for (const Predicate& predicate : finding.scope.predicates) {
    if (predicate.empty()) continue;
    rows += Row(rows.source.empty() ? "fails when" : "or when",
                Fill("<code class=when>{}</code>", FormatPredicate(predicate)));
  }
  if (finding.IsUnfinished()) rows += Row(UnfinishedLabel(finding), Escaped(kUnfinishedAdvice));
  if (finding.scope.rounding_only) rows += Row("only by", Fill("a rounding, for some values"));
  rows += Row("lengths", Escaped(DescribeLengths(finding)));
  rows += Row("also on", KernelList(finding.scope.kernels, finding.example.kernel));
  rows += Row("passes on", KernelList(finding.passes_on, finding.example.kernel));
  rows += Row("cause", Escaped(finding.note));
  std::string counts = Counted(finding.hits, "time");
  if (finding.avoided > 0) counts += fmt::format("; {} avoided", Counted(finding.avoided, "case"));
  if (finding.rechecked > 0)
    counts +=
        fmt::format("; {} of {} failed", finding.recurred, Counted(finding.rechecked, "recheck"));
  return rows += Row("seen", Escaped(counts));
}

// What is settled starts folded.
Markup Card(const Report& report, std::string_view status, std::string_view id,
            const Failure& failure, const Markup& rows) {
  const Verdict& verdict = failure.verdict;
  const std::string_view detail = Trimmed(verdict.detail);
  const std::string setup =
      failure.c.setups.size() > 1 ? fmt::format(" (set-up {})", verdict.setup + 1) : "";
  return Fill(R"(<details class="card {0}"{1}><summary><span class=badge>{0}</span>
<b>{2}</b> in <code class=kernel>{3}</code> <span class=id>{4}</span>
<span class=what>{5}{6}</span></summary>
<div class=body>{7}<dl>{8}{9}{10}{11}</dl></div></details>
)",
              status, status == "known" || status == "fixed" ? "" : " open", NameOf(verdict.kind),
              failure.kernel, id, verdict.summary, setup,
              detail.empty() ? Markup{} : Fill("<pre>{}</pre>", detail), rows,
              Row("ran as", Escaped(verdict.implementation)), Row("output", OutputPicture(failure)),
              Row("reproduce", Fill("<pre class=repro>{}</pre>", ReproLine(report, failure))));
}

std::string_view StatusOf(const Finding& finding) {
  return finding.known ? "known" : finding.flaky ? "flaky" : "new";
}

}  // namespace

Markup FindingsSection(const Report& report) {
  Markup cards;
  const auto add_findings = [&](std::string_view status) {
    for (const Finding& finding : report.findings) {
      if (StatusOf(finding) != status) continue;
      Markup rows = Explanation(finding);
      for (const Finding& other : finding.also_in) {
        rows += Row("also in", Fill("<code>{}</code><dl>{}</dl><pre class=repro>{}</pre>",
                                    other.example.kernel, Explanation(other),
                                    ReproLine(report, other.example)));
      }
      cards += Card(report, status, finding.id, finding.example, rows);
    }
  };
  add_findings("new");
  add_findings("flaky");
  for (const Failure& failure : report.unsorted) {
    cards += Card(report, "unsorted", "", failure,
                  Row("not shrunk", Fill("The next run in this folder shrinks and explains it.")));
  }
  add_findings("known");
  for (const Finding& finding : report.fixed) {
    cards += Card(report, "fixed", finding.id, finding.example,
                  Row("fixed", Fill("An earlier run found it, and its case now passes.")) +=
                  Explanation(finding));
  }
  for (const std::string& id : report.stale) {
    cards += Fill(R"(<p class="card stale"><span class=badge>stale</span>
The known bug <code>{}</code> no longer fails. Its entry can go.</p>
)",
                  id);
  }
  return cards.source.empty()
             ? cards
             : Fill("<section id=findings><h2>Findings</h2>\n{}</section>\n", cards);
}

}  // namespace lanefuzz
