#include "testers/check/verdict.h"

#include <fmt/format.h>

// Known-bug files quote this wording with `says`, so it may only grow at its end.

namespace lanefuzz {
namespace {

std::string SummaryOfAccess(Kind kind, const Symptom& symptom, const Amounts& amounts) {
  const bool is_read = kind == Kind::kBadRead;
  const char* verb = is_read ? "read" : "wrote";
  const std::string name =
      fmt::format("{}{} ({} bytes)", amounts.retired ? "retired " : "", symptom.buffer, amounts.of);
  switch (symptom.side) {
    case Side::kBefore:
      return fmt::format("{} {} bytes before the start of {}; no slack is allowed there", verb,
                         amounts.count, name);
    case Side::kAfter:
      return fmt::format("{} byte {} past the end of {}; the slack allowed is {}", verb,
                         amounts.count, name, is_read ? amounts.slack : 0);
    case Side::kGap:
      return fmt::format(
          "wrote byte {} of {}, which is in a gap, a border or a row outside its range",
          amounts.count, name);
    case Side::kReadOnly:
      return fmt::format("changed byte {} of {}, which it may only read", amounts.count, name);
    default:
      return fmt::format("{} byte {} of {}", verb, amounts.count, name);
  }
}

std::string_view Remark(WrongValue value) {
  switch (value) {
    case WrongValue::kUnwritten:
      return ", each as it was before the call";
    case WrongValue::kOverflow:
      return ", each with a result near or past the range of int32";
    case WrongValue::kZero:
      return ", as if every result were zero";
    default:
      return "";  // the values that are listed show it
  }
}

std::string SummaryOf(Kind kind, const Symptom& symptom, const Amounts& amounts) {
  const std::string in = symptom.call.empty() ? "" : " in " + symptom.call;
  switch (kind) {
    case Kind::kMismatch:
      if (symptom.value == WrongValue::kPlan) return symptom.message;
      return fmt::format("{} of {} outputs wrong{}", amounts.count, amounts.of,
                         Remark(symptom.value));
    case Kind::kBadRead:
    case Kind::kBadWrite:
      return SummaryOfAccess(kind, symptom, amounts);
    case Kind::kBadState:
      return fmt::format("did not restore {}{}", fmt::join(symptom.registers, ", "), in);
    default:
      return symptom.error + (amounts.count > 0 ? fmt::format(" after {} ms", amounts.count) : "") +
             in;
  }
}

}  // namespace

void Verdict::Fail(Kind how, const Amounts& amounts) {
  kind = how;
  summary = SummaryOf(kind, symptom, amounts);
}

Verdict Failed(Kind kind, Symptom symptom, const Amounts& amounts) {
  Verdict verdict{.symptom = std::move(symptom)};
  verdict.Fail(kind, amounts);
  return verdict;
}

}  // namespace lanefuzz
