#include "fuzz/triage/describe.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "fuzz/triage/lengths.h"
#include "testers/text/case_line.h"
#include "testers/text/predicate_text.h"
#include "testers/text/words.h"

namespace lanefuzz {
namespace {

// Those of the failing kernel's own type come first, being its nearest siblings.
std::string ListKernels(std::vector<std::string> names, std::string_view kernel) {
  constexpr size_t kShown = 3;
  std::erase(names, kernel);
  const std::string_view type = kernel.substr(0, kernel.find('-') + 1);
  std::stable_partition(names.begin(), names.end(),
                        [&](const std::string& name) { return name.starts_with(type); });
  const size_t more = names.size() - std::min(names.size(), kShown);
  names.resize(names.size() - more);
  return fmt::format("{}{}", fmt::join(names, ", "),
                     more > 0 ? fmt::format(" and {} more", more) : "");
}

}  // namespace

std::string ShellQuote(std::string_view text) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '/' || c == '.' || c == '_' || c == '-';
  };
  if (!text.empty() && std::all_of(text.begin(), text.end(), is_plain)) return std::string(text);
  return fmt::format("'{}'", fmt::join(Split(text, '\''), R"('\'')"));
}

std::string_view UnfinishedLabel(const Finding& finding) {
  return finding.unshrunk ? "unshrunk" : "unexplained";
}

std::string DescribeScope(const Finding& finding, std::string_view kernel) {
  std::string text;
  for (const Predicate& predicate : finding.scope.predicates) {
    if (predicate.empty()) continue;  // that no condition is known does not mean that all fails
    text += Labelled(text.empty() ? "fails when" : "or when", FormatPredicate(predicate));
  }
  if (finding.IsUnfinished()) text += Labelled(UnfinishedLabel(finding), kUnfinishedAdvice);
  if (finding.scope.rounding_only) text += Labelled("only by", "a rounding, for some values");
  if (finding.known)
    return text + Labelled("on", fmt::format("{}", fmt::join(finding.scope.kernels, " ")));
  return text + Labelled("lengths", DescribeLengths(finding)) +
         Labelled("also on", ListKernels(finding.scope.kernels, kernel)) +
         Labelled("passes on", ListKernels(finding.passes_on, kernel));
}

std::string DescribeFinding(const Finding& finding, std::string_view repro) {
  std::string counts =
      fmt::format("{}, seen {}", finding.id,
                  finding.hits == 1 ? "once" : fmt::format("{} times", finding.hits));
  if (finding.avoided > 0) counts += fmt::format("; {} cases avoided", finding.avoided);
  if (finding.rechecked > 0)
    counts += fmt::format("; {} of {} rechecks failed", finding.recurred, finding.rechecked);
  std::string text =
      DescribeFailure(finding.example) + DescribeScope(finding, finding.example.kernel) +
      Labelled("cause", finding.note) +
      Labelled(finding.known   ? "known bug"
               : finding.flaky ? "flaky"
                               : "finding",
               counts) +
      Labelled("reproduce", fmt::format("{} {}", repro, ShellQuote(FormatCase(finding.example.c))));
  for (const Finding& other : finding.also_in) {
    text += Labelled("also in",
                     fmt::format("{}, on {}", other.example.c.op->name, other.example.kernel));
    for (const Predicate& predicate : other.scope.predicates)
      text += Labelled("  when", FormatPredicate(predicate));
    text += Labelled("  reproduce",
                     fmt::format("{} {}", repro, ShellQuote(FormatCase(other.example.c))));
  }
  return text;
}

}  // namespace lanefuzz
