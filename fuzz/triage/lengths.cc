#include "fuzz/triage/lengths.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "testers/case/edit.h"
#include "testers/check/vector_length.h"

namespace lanefuzz {
namespace {

// Each extent in turn ends one element into a later vector, or goes well past the longest.
std::vector<Case> Lengthened(const Case& c, int ratio) {
  constexpr int kPastAnyVector = 261;
  std::vector<Case> cases;
  for (const Field& field : c.op->fields) {
    for (int slot = 0; field.Has(Field::kWork) && slot < field.Slots(); ++slot) {
      const double value = field.Get(c.setups[0], slot);
      if (value <= 1 || field.Has(Field::kGap)) continue;
      for (const double longer : {(value - 1) * ratio + 1, value * ratio, value + kPastAnyVector}) {
        cases.push_back(Edited(c, [&](Case& edited) {
          SetSlot(edited, 0, field, slot, std::min<double>(longer, field.limit));
        }));
      }
    }
  }
  return cases;
}

bool PassesOn(const Finding& finding, const std::string& kernel) {
  return std::ranges::count(finding.passes_on, kernel) > 0;
}

std::string ListBits(const std::vector<std::string>& kernels, const std::string& example) {
  std::set<int> bits;
  for (const std::string& name : kernels) {
    if (name == example || DifferInLengthAlone(name, example)) bits.insert(LengthIn(name)->bits);
  }
  std::string list = fmt::format("{}", fmt::join(bits, ", "));
  return bits.size() > 1 ? list.replace(list.rfind(','), 1, " and") : list;
}

}  // namespace

std::vector<Failure> FailuresAtOtherLengths(Judge& judge, const Finding& finding,
                                            const Failure& original) {
  const Failure& basis = finding.bases.back();
  std::vector<Failure> failures;
  for (const std::string& name : finding.passes_on) {
    if (!DifferInLengthAlone(name, basis.kernel)) continue;
    const int ratio = LengthIn(name)->bits / LengthIn(basis.kernel)->bits;
    std::vector<Case> cases = Lengthened(basis.c, std::max(ratio, 2));
    cases.push_back(original.c);
    for (const Case& c : cases) {
      const Failure trial{name, c, judge.Check(*judge.FindKernel(name), c, {})};
      if (!trial.verdict.failed()) continue;
      failures.push_back(trial);
      break;
    }
  }
  return failures;
}

bool DifferByLength(const Finding& a, const Finding& b) {
  // Its cases were too short for the other's length, where a longer one then failed.
  const auto grows_into = [](const Finding& shorter, const Finding& longer) {
    const Failure& basis = longer.bases[0];
    return DifferInLengthAlone(shorter.bases[0].kernel, basis.kernel) &&
           PassesOn(shorter, basis.kernel) && shorter.scope.HasCase(basis.c);
  };
  const std::string &of_a = a.bases[0].kernel, &of_b = b.bases[0].kernel;
  // Both are right at the length that the kernel was written for.
  const bool spare_the_same = std::ranges::any_of(a.passes_on, [&](const std::string& name) {
    return DifferInLengthAlone(name, of_a) && DifferInLengthAlone(name, of_b) && PassesOn(b, name);
  });
  return spare_the_same || grows_into(a, b) || grows_into(b, a);
}

std::string DescribeLengths(const Finding& finding) {
  const std::string& kernel = finding.example.kernel;
  if (finding.known || !finding.IsExplained() || LengthIn(kernel) == nullptr) return "";
  const std::string passing = ListBits(finding.passes_on, kernel);
  return fmt::format("fails at {} bits{}{}", ListBits(finding.scope.kernels, kernel),
                     passing.empty() ? "" : ", passes at ", passing);
}

}  // namespace lanefuzz
