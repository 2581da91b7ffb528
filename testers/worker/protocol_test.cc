#include "testers/worker/protocol.h"

#include <gtest/gtest.h>

#include "testers/text/case_line.h"

namespace lanefuzz {
namespace {

// The seeds that were run, and the verdict, where each run gives the next of `verdicts`.
std::pair<std::vector<int>, Verdict> RunSeeds(int seeds, const std::vector<Verdict>& verdicts) {
  std::vector<int> run;
  const Verdict verdict =
      CheckOptions{.seeds = seeds}.UnderSeeds(ParseCase("add seed=9"), [&](const Case& c) {
        run.push_back(c.setups[0][fields::kSeed]);
        return verdicts.at(run.size() - 1);
      });
  return {run, verdict};
}

TEST(UnderSeeds, StartsWithTheCasesOwnAndStopsAtTheFirstThatDoesNotPass) {
  EXPECT_EQ(RunSeeds(1, {{}}).first, std::vector{9});
  for (const Kind kind : {Kind::kSkip, Kind::kMismatch}) {
    const auto [run, verdict] = RunSeeds(5, {{}, {}, {kind}});
    EXPECT_EQ(run, (std::vector{9, 1, 2}));
    EXPECT_EQ(verdict.kind, kind);
  }
}

TEST(UnderSeeds, APassIsWeakOnlyIfAllWere) {
  const Verdict weak{.weak = true};
  EXPECT_TRUE(RunSeeds(3, {weak, weak, weak}).second.weak);
  EXPECT_FALSE(RunSeeds(3, {weak, {}, weak}).second.weak);
}

}  // namespace
}  // namespace lanefuzz
