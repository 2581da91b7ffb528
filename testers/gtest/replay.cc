// A test that runs the files of case lines named in LANEFUZZ_CASES on the plug-in. It fails if a
// case does, if nothing ran, or if a kernel that matches the glob LANEFUZZ_REQUIRE and can run here
// had no meaningful case.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <map>

#include "testers/check/failure.h"
#include "testers/gtest/test_backend.h"
#include "testers/text/case_line.h"
#include "testers/text/printable.h"
#include "testers/text/words.h"

namespace lanefuzz {
namespace {

std::string VariableOrEmpty(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

struct Counts {
  int ran = 0, weak = 0, skipped = 0;
  std::map<std::string, int> reasons;  // for skips
};

Counts Replay(const Kernel& kernel, const std::vector<Case>& cases) {
  Counts counts;
  for (const Case& c : cases) {
    if (!kernel.IsFor(c)) continue;
    const Verdict verdict = TestBackend().Check(kernel, c, {});
    if (verdict.kind == Kind::kSkip) {
      ++counts.skipped;
      ++counts.reasons[verdict.summary];
      continue;
    }
    ++counts.ran;
    counts.weak += verdict.weak ? 1 : 0;
    EXPECT_FALSE(verdict.failed())
        << DescribeFailure({kernel.name(), c, verdict}) << Labelled("case", FormatCase(c));
  }
  return counts;
}

TEST(Replay, EveryCasePassesOnEveryKernel) {
  const std::string files = VariableOrEmpty("LANEFUZZ_CASES");
  const std::string required = VariableOrEmpty("LANEFUZZ_REQUIRE");
  const std::vector<Kernel>& kernels = TestBackend().kernels();  // which may declare operators
  std::vector<Case> cases;
  for (const std::string_view file : Words(files)) {
    for (Case& c : ReadCases(file)) cases.push_back(std::move(c));
  }
  int ran = 0;
  for (const Kernel& kernel : kernels) {
    const Counts counts = Replay(kernel, cases);
    fmt::print("{}: {} ran, {} weak, {} skipped\n", Printable(kernel.name()), counts.ran,
               counts.weak, counts.skipped);
    for (const auto& [reason, count] : counts.reasons)
      fmt::print("  {} ({})\n", Printable(reason), count);
    ran += counts.ran;
    if (kernel.runnable() && MatchesGlob(required, kernel.name()))
      EXPECT_GT(counts.ran, counts.weak) << kernel.name() << " had no meaningful case";
  }
  EXPECT_GT(ran, 0) << "no kernel ran any of the " << cases.size() << " cases in '" << files << "'";
}

}  // namespace
}  // namespace lanefuzz
