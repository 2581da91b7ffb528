#include <gtest/gtest.h>

#include "testers/text/case_line.h"
#include "testers/text/predicate_text.h"
#include "tools/benchmarks/triage/truth.h"

namespace lanefuzz::bench {
namespace {

// Two bugs of max_pool, each known by its conditions.
class ScoreTest : public testing::Test {
 protected:
  ScoreTest() {
    for (const char* line : {"", "channels=2", "channels=5", "channels=6", "batch=3", "batch=2"})
      cases_.push_back(ParseCase(std::string("max_pool ") + line));
  }

  Score ScoreOf(const std::vector<std::pair<std::string, std::string>>& lines_and_conditions) {
    std::vector<Finding> findings;
    for (const auto& [line, when] : lines_and_conditions) {
      const Case c = ParseCase("max_pool " + line);
      findings.push_back({.example = {"k", c}, .scope = {c.op, {}, {ParsePredicate(*c.op, when)}}});
    }
    const auto fresh = [&](const Finding&) {
      std::vector<FreshCase> all;
      all.reserve(cases_.size());
      for (const Case& c : cases_) all.push_back({&c, Causes({"k", c})});
      return all;
    };
    return ScoreRun(findings, {{"channels >= 5", "batch >= 3"}, Causes, fresh});
  }

 private:
  static std::set<std::string> Causes(const Failure& failure) {
    std::set<std::string> bugs = {"channels >= 5", "batch >= 3"};
    std::erase_if(
        bugs, [&](auto& bug) { return !Matches(ParsePredicate(*failure.c.op, bug), failure.c); });
    return bugs;
  }

  std::vector<Case> cases_;
};

TEST_F(ScoreTest, IsFullForTheTruth) {
  const Score score = ScoreOf({{"channels=5 batch=3", "channels >= 5"}, {"batch=3", "batch >= 3"}});
  EXPECT_EQ(score.right_runs, 1);
  EXPECT_EQ(score.true_conditions, 2);
  EXPECT_EQ(score.ruled_out, 3);
  EXPECT_EQ(score.passing, 3);
}

TEST_F(ScoreTest, FallsForEachKindOfMistake) {
  const std::pair<std::string, std::string> other = {"batch=3", "batch >= 3"};
  EXPECT_EQ(ScoreOf({other}).right_runs, 0);
  EXPECT_EQ(ScoreOf({other, {"channels=5", ""}, {"channels=6", ""}}).right_runs, 0);
  EXPECT_EQ(ScoreOf({other, {"channels=5", ""}, {"channels=2", ""}}).right_runs, 0);
  EXPECT_EQ(ScoreOf({other, {"channels=5", "channels >= 5 and channels <= 5"}}).true_conditions, 2);
  EXPECT_EQ(ScoreOf({other, {"channels=5", "channels >= 2"}}).ruled_out, 2);
  EXPECT_EQ(ScoreOf({other, {"channels=5", "always"}}).ruled_out, 0);
}

TEST(PlantedTruth, IsWhatThePluginDoes) {
  BackendSpec spec{"testers/worker/worker", "tools/benchmarks/triage/planted.so"};
  PlantedTruth planted(spec, 1, 40);
  int struck = 0, shown = 0;
  for (uint64_t seed = 0; seed < 8; ++seed) {
    spec.environment = {fmt::format("{}={}", planted::kSeedVariable, seed)};
    Backend faulty(spec);
    const Truth truth = planted.For(planted::DrawPlan(seed), std::string(planted::kMostFaults, 0));
    for (const Kernel& kernel : faulty.kernels()) {
      for (const FreshCase& fresh : truth.fresh_cases({.example = {.c = {kernel.op}}})) {
        const bool fails = faulty.Check(kernel, *fresh.c, {}).failed();
        const bool strikes = !truth.causes({kernel.name(), *fresh.c}).empty();
        EXPECT_TRUE(strikes || !fails) << FormatCase(*fresh.c);
        struck += strikes ? 1 : 0;
        shown += fails ? 1 : 0;
      }
    }
  }
  // A wrong value may fall where the contract allows any.
  EXPECT_GT(struck, 20);
  EXPECT_GE(shown, 0.9 * struck);
}

}  // namespace
}  // namespace lanefuzz::bench
