#include "testers/check/failure.h"

#include <fmt/format.h>

#include <cctype>

#include "testers/case/operator.h"
#include "testers/text/printable.h"
#include "testers/text/words.h"

namespace lanefuzz {

std::string Labelled(std::string_view label, std::string_view text) {
  return text.empty() ? "" : fmt::format("  {:<12} {}\n", label, text);
}

std::string DescribeFailure(const Failure& failure) {
  const Verdict& verdict = failure.verdict;
  std::string text(NameOf(verdict.kind));
  for (char& c : text) c = static_cast<char>(std::toupper(c));
  text += verdict.symptom.call == kTheReference
              ? fmt::format(" the reference of {}: {}", failure.c.op->name, verdict.summary)
              : fmt::format(" {}: {}", failure.kernel, verdict.summary);
  text += failure.c.setups.size() > 1 ? fmt::format(" (set-up {})\n", verdict.setup + 1) : "\n";
  for (const std::string_view line : Split(verdict.detail, '\n')) {
    if (!Trimmed(line).empty()) text += fmt::format("  {}\n", Trimmed(line));
  }
  return Printable(text + Labelled("ran as", verdict.implementation));
}

}  // namespace lanefuzz
