// Holds each known bug to its conditions: an entry that is much wider than its bug would hide
// others.

#include "fuzz/triage/known_bugs.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <functional>

#include "testers/case/edit.h"
#include "testers/case/validity.h"
#include "testers/gtest/test_backend.h"
#include "testers/text/predicate_text.h"
#include "testers/text/words.h"

namespace lanefuzz {
namespace {

constexpr int kSamples = 60;
constexpr int kMostDraws = 1'000'000;
// Conditions are on fields, and whether a case inside them fails may still depend on its data.
constexpr double kLeastShare = 0.2;
// An entry that quotes its symptom hides no other, so it may be for data that is seldom drawn.
constexpr double kLeastShareIfQuoted = 0.01;

std::vector<KnownBug> EntriesOfAnySuite() {
  const char* path = "corpus/known_bugs.txt";
  TestBackend();  // it may declare formats
  std::vector<KnownBug> bugs = ParseKnownBugs(ReadFile(path), path, std::getenv("BACKEND"));
  std::erase_if(bugs, [](const KnownBug& bug) { return !bug.IsOn(std::getenv("ARCH")); });
  return bugs;
}

bool IsHere(const KnownBug& bug) { return bug.IsABug() && bug.IsIn(std::getenv("SUITE"), ""); }

std::vector<KnownBug> Entries() {
  std::vector<KnownBug> bugs = EntriesOfAnySuite();
  std::erase_if(bugs, std::not_fn(IsHere));
  return bugs;
}

// With AVX-512 only if it takes that, so that the sample is the same on most machines.
std::vector<const Kernel*> KernelsOf(const Scope& scope) {
  std::vector<const Kernel*> kernels;
  for (const Kernel& kernel : TestBackend().kernels()) {
    if (kernel.op == scope.op && kernel.runnable() && scope.HasKernel(kernel.name()))
      kernels.push_back(&kernel);
  }
  const auto is_wide = [](const Kernel* k) { return k->declared.isa.starts_with("avx512"); };
  if (!std::all_of(kernels.begin(), kernels.end(), is_wide)) std::erase_if(kernels, is_wide);
  return kernels;
}

// Only a large case has a far stride, so a small one is given those that the conditions ask for.
// Returns whether it is still valid.
bool SpreadOut(const Predicate& predicate, Case& c) try {
  bool is_spread = false;
  for (const Condition& condition : predicate) {
    const Field* field = condition.term->field;
    if (field == nullptr || !field->Has(Field::kGap) || condition.value < field->fuzz_max) continue;
    const double stride = condition.relation == Condition::kAtMost ? condition.value : field->limit;
    for (Settings& setup : c.setups) field->Set(setup, 0, stride);
    is_spread = true;
  }
  if (is_spread) Validate(c);
  return true;
} catch (const BadInput&) {
  return false;
}

// Of the fuzzer's cases that meet the predicate. Some fields come from the entry's own case, since
// few random cases would meet it. A random case leaves more fields at their default the more there
// are, so a thorough sample gives each kind of data the same share.
double ShareThatFails(const KnownBug& bug, const Predicate& predicate, bool is_thorough = false) {
  const int samples = is_thorough ? 4 * kSamples : kSamples;
  const std::vector<const Kernel*> kernels = KernelsOf(bug.scope);
  Random random(1);
  int ran = 0, failed = 0;
  for (int draw = 0; draw < kMostDraws && ran < samples; ++draw) {
    const Kernel& kernel = *random.Among(kernels);
    Case c = RandomCase(*bug.c.op, random);
    for (const Condition& condition : predicate) {
      if (condition.term->field == nullptr || !random.OneIn(4)) continue;
      for (Settings& setup : c.setups) condition.term->field->Copy(bug.c.setups[0], setup);
    }
    if (is_thorough) SetSlot(c, 0, fields::kData, 0, random.Below(std::size(fields::kDataNames)));
    c = kernel.Fit(c);
    if (!SpreadOut(predicate, c) || !Matches(predicate, c)) continue;
    const Verdict verdict = TestBackend().Check(kernel, c, {});
    if (verdict.kind == Kind::kSkip || (verdict.kind == Kind::kPass && verdict.weak)) continue;
    ++ran;
    failed += verdict.failed() ? 1 : 0;
  }
  EXPECT_GE(ran, kSamples) << "too few cases meet the conditions";
  return 1.0 * failed / std::max(ran, 1);
}

TEST(KnownBugs, EachCaseFailsAsItsEntrySays) {
  if (Entries().empty()) GTEST_SKIP() << "no bug is known in this suite's library";
  for (const KnownBug& bug : Entries()) {
    bool covered = false;
    for (const Kernel* kernel : KernelsOf(bug.scope)) {
      covered =
          covered ||
          (kernel->declared.type == bug.c.type() &&
           bug.scope.Covers({kernel->name(), bug.c, TestBackend().Check(*kernel, bug.c, {})}));
    }
    EXPECT_TRUE(covered || KernelsOf(bug.scope).empty()) << bug.Id();
  }
}

// So the catalogue's word on other versions holds, and a convention is in the contract.
TEST(KnownBugs, TheCasesOfOtherEntriesPass) {
  const std::vector<KnownBug> here = Entries();
  for (const KnownBug& bug : EntriesOfAnySuite()) {
    if (IsHere(bug)) continue;
    for (const Kernel* kernel : KernelsOf(bug.scope)) {
      if (kernel->declared.type != bug.c.type()) continue;
      const Failure run = {kernel->name(), bug.c, TestBackend().Check(*kernel, bug.c, {})};
      const auto covers = [&](const KnownBug& other) { return other.scope.Covers(run); };
      EXPECT_TRUE(!run.verdict.failed() || std::ranges::any_of(here, covers))
          << bug.Id() << " on " << kernel->name() << ": " << run.verdict.summary;
    }
  }
}

TEST(KnownBugs, NoEntryIsMuchWiderThanItsBug) {
  for (const KnownBug& bug : Entries()) {
    for (const Predicate& predicate : bug.scope.predicates) {
      const std::string what = bug.Id() + " when " + FormatPredicate(predicate);
      SCOPED_TRACE(what);
      if (KernelsOf(bug.scope).empty()) {
        fmt::print("skipped, as this CPU runs none of its kernels: {}\n", what);
        continue;
      }
      // The cases of a fatal entry are not run, so there its quote narrows nothing.
      const bool is_quoted = !bug.scope.symptom.empty() && !bug.scope.kinds.AnyFatal();
      const double least = is_quoted ? kLeastShareIfQuoted : kLeastShare;
      double share = ShareThatFails(bug, predicate);
      // The first sample is good to about five points, and changes with every new field.
      if (share < least) share = ShareThatFails(bug, predicate, /*is_thorough=*/true);
      fmt::print("{:3.0f}% fail: {}\n", 100 * share, what);
      EXPECT_GE(share, least);
    }
  }
}

TEST(KnownBugs, AnEntryWithoutConditionsIsTooWide) {
  if (Entries().empty() || KernelsOf(Entries().front().scope).empty())
    GTEST_SKIP() << "there is no entry whose kernels this CPU runs";
  EXPECT_LT(ShareThatFails(Entries().front(), {}), kLeastShare);
}

}  // namespace
}  // namespace lanefuzz
