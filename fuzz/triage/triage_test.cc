#include "fuzz/triage/triage.h"

#include <gtest/gtest.h>

#include <set>

#include "fuzz/triage/describe.h"
#include "fuzz/triage/fake_judge.h"
#include "fuzz/triage/shrink.h"
#include "testers/case/validity.h"
#include "testers/operators/common.h"
#include "testers/text/case_line.h"

namespace lanefuzz {
namespace {

Failure Fail(FakeJudge& judge, const std::string& line) {
  const Case c = ParseCase("depthwise_conv " + line);
  return {"avx2", c, judge.Check(judge.kernels()[0], c)};
}

TEST(Shrink, EndsAtTheSimplestCaseFromAnywhere) {
  const std::pair<const char*, const char*> faults[] = {
      {"channels % 16 == 5", " channels=5"},
      {"batch >= 3 and padding.left >= 2", " batch=3 padding=0,0,0,2"},
      {"channels >= 40 and bias == false", " channels=40 bias=false"},
      {"stride.w >= 3 and data == tiny", " stride=1x3 data=tiny"},
      {"changed(batch) == 1 and batch >= 3", " then batch=3"},
  };
  Random random(1);
  for (const auto& [when, simplest] : faults) {
    FakeJudge judge({{when}});
    for (int i = 0; i < 20; ++i) {
      const Failure failure = judge.Draw(random);
      EXPECT_EQ(FormatCase(Shrink(judge, failure).c),
                std::string("depthwise_conv type=f32") + simplest)
          << FormatCase(failure.c);
    }
  }
}

TEST(Shrink, KeepsTheKind) {
  FakeJudge judge({{"channels >= 20", Kind::kCrash}, {"channels >= 2"}});
  EXPECT_EQ(Shrink(judge, Fail(judge, "channels=77")).c.setups[0][fields::kChannels], 20);
}

TEST(Shrink, StaysOutOfAnotherFinding) {
  FakeJudge judge({{"channels % 8 != 0"}, {"batch >= 3"}});
  Scope common{&FakeJudge::op(), {"*"}, {ParsePredicate(FakeJudge::op(), "channels % 8 != 0")}};
  common.kinds.Add(Kind::kMismatch);
  EXPECT_EQ(FormatCase(Shrink(judge, Fail(judge, "batch=9 channels=32"), {&common, 1}).c),
            "depthwise_conv type=f32 batch=3 channels=8");
}

TEST(Minimize, StaysOutOfKnownBugsButItsOwn) {
  FakeJudge judge({{"bias == true"}, {"batch >= 3"}});
  const std::vector<KnownBug> known = ParseKnownBugs(
      "bug b\nbackend x\nlibrary x\nkernels *\nkinds mismatch\ncase depthwise_conv\nwhen bias == "
      "true",
      "");
  EXPECT_EQ(FormatCase(Minimize(judge, Fail(judge, "batch=9 bias=false"), known).c),
            "depthwise_conv type=f32 batch=3 bias=false");
  EXPECT_EQ(FormatCase(Minimize(judge, Fail(judge, "batch=9"), known).c),
            "depthwise_conv type=f32");
}

TEST(Shrink, EndsWhenOnlySomeSeedsFail) {
  const auto some_seeds = [](const Case& c) {
    return Mix(c.setups[0][fields::kSeed], c.setups[0][fields::kChannels]) % 4 == 0;
  };
  FakeJudge judge({{"channels >= 9", Kind::kMismatch, "*", some_seeds}});
  Random random(2);
  for (int i = 0; i < 10; ++i) {
    const Failure shrunk = Shrink(judge, judge.Draw(random));
    Validate(shrunk.c);
    EXPECT_TRUE(judge.Check(judge.kernels()[0], shrunk.c).failed());
    EXPECT_EQ(shrunk.c.setups[0][fields::kChannels], 9) << FormatCase(shrunk.c);
  }
}

std::vector<Finding> Sort(FakeJudge& judge, uint64_t seed, int failures) {
  Random random(seed);
  std::vector<Finding> findings;
  for (int i = 0; i < failures; ++i) Triage(judge, judge.Draw(random), findings);
  return findings;
}

std::multiset<std::string> ConditionsOf(const std::vector<Finding>& findings) {
  std::multiset<std::string> texts;
  for (const Finding& finding : findings)
    texts.insert(FormatPredicate(finding.scope.predicates[0]));
  return texts;
}

TEST(Triage, GivesEachBugOneFindingWithItsConditions) {
  const std::vector<Fault> kernels[] = {
      {{"channels % 8 != 0"}, {"batch >= 3 and max(padding) >= 1"}, {"max(stride) >= 3"}},
      {{"bias == true"},
       {"channels % 16 == 1 and max(dilation) >= 2", Kind::kBadWrite},
       {"window >= 10", Kind::kCrash}},
      {{"rows >= 7", Kind::kBadWrite}, {"output.c % 4 == 3"}},
      {{"channels % 2 == 1"}, {"setup >= 2"}, {"channels == 24"}},
      {{"channels != 3"}, {"input_stride != dense", Kind::kBadRead}},
      {{"growth == -1"}, {"depth_multiplier >= 2", Kind::kHang}, {"clamped == 1"}},
      {{"denormal == 1"}},
      {{"input.gap == 1"}, {"padded.w % 4 == 3", Kind::kBadRead}},
  };
  for (const std::vector<Fault>& faults : kernels) {
    std::multiset<std::string> expected;
    for (const Fault& fault : faults) expected.insert(fault.when);
    for (uint64_t seed = 0; seed < 4; ++seed) {
      FakeJudge judge(faults);
      EXPECT_EQ(ConditionsOf(Sort(judge, seed, 3000)), expected) << "seed " << seed;
    }
  }
}

TEST(Triage, GivesAnUnevenSplitAmongThreadsOneFinding) {
  const std::string when = "rows % threads != 0 and rows > threads";
  FakeJudge judge({{when}});
  std::vector<Finding> findings;
  for (const char* line : {"batch=9 threads=8", "input=5x5 threads=3", "batch=3 threads=2"})
    Triage(judge, Fail(judge, line), findings);
  EXPECT_EQ(ConditionsOf(findings), std::multiset{when});
}

TEST(Triage, GivesABugInTheValuesOneFindingHoweverTheyWereMade) {
  FakeJudge judge({{"data == extremes and channels >= 3"},
                   {"data == huge and channels >= 3"},
                   {"spelled(input_data) == 1 and channels >= 3"}});
  for (uint64_t seed = 0; seed < 4; ++seed) {
    EXPECT_EQ(ConditionsOf(Sort(judge, seed, 300)),
              std::multiset<std::string>{"channels >= 3 and unusual_data == 1"});
  }
}

TEST(Triage, JoinsTheKindsAndKernelsOfOneBug) {
  const std::string when = "max(dilation) >= 2 and max(padding) >= 1";
  FakeJudge judge({{when + " and input.size >= 500", Kind::kCrash, "avx2"},
                   {when + " and channels >= 5", Kind::kBadRead, "?s*"},
                   {when, Kind::kMismatch, "*[12]"}});
  for (uint64_t seed = 0; seed < 4; ++seed) {
    const std::vector<Finding> findings = Sort(judge, seed, 300);
    ASSERT_EQ(ConditionsOf(findings), std::multiset{when}) << "seed " << seed;
    EXPECT_EQ(findings[0].hits, 300);
    EXPECT_EQ(findings[0].passes_on, std::vector<std::string>{"scalar"});
  }
}

TEST(Triage, MendsConditionsThatAnUnknownBugHadBlurred) {
  FakeJudge judge({{"batch >= 2 and input_stride != dense"}, {"channels >= 2"}});
  std::vector<Finding> findings;
  Triage(judge, Fail(judge, "batch=2 input_stride=2"), findings);
  Triage(judge, Fail(judge, "channels=2"), findings);
  EXPECT_EQ(ConditionsOf(findings),
            (std::multiset<std::string>{"batch >= 2 and input_stride != dense", "channels >= 2"}));
}

TEST(Triage, KeepsBugsOfDifferentKernelsApart) {
  FakeJudge judge({{"channels % 16 == 1", Kind::kMismatch, "avx2"},
                   {"channels % 8 == 2", Kind::kMismatch, "sse41"}});
  EXPECT_EQ(Sort(judge, 1, 100).size(), 2);
}

TEST(Triage, KeepsAFailureThatDoesNotRecurAsFlaky) {
  int calls = 0;
  FakeJudge judge(
      {{"always", Kind::kMismatch, "*", [&](const Case&) { return calls++ % 4 == 0; }}});
  std::vector<Finding> findings;
  Triage(judge, Fail(judge, "channels=7"), findings);
  ASSERT_EQ(findings.size(), 1);
  EXPECT_TRUE(findings[0].flaky);
  EXPECT_EQ(findings[0].recurred * 4, findings[0].rechecked);
  EXPECT_EQ(findings[0].example.c.setups[0][fields::kChannels], 7);
}

TEST(Describe, ReadsAsOneFinding) {
  FakeJudge judge({{"channels % 16 == 1 and max(padding) >= 1", Kind::kMismatch, "avx2"}});
  std::vector<Finding> findings;
  Triage(judge, Fail(judge, "channels=33 input=9x9 kernel=3x3 padding=0,0,0,1"), findings);
  EXPECT_EQ(DescribeFinding(findings[0], "lanefuzz repro"),
            "MISMATCH avx2: fault I\n"
            "  fails when   channels % 16 == 1 and max(padding) >= 1\n"
            "  passes on    sse41, scalar\n"
            "  finding      " +
                findings[0].id +
                ", seen once\n"
                "  reproduce    lanefuzz repro 'depthwise_conv type=f32 padding=0,0,0,1'\n");
}

TEST(Describe, QuotesForAShell) {
  EXPECT_EQ(ShellQuote("a/b.so"), "a/b.so");
  EXPECT_EQ(ShellQuote("it's $HOME"), R"('it'\''s $HOME')");
  EXPECT_EQ(ShellQuote(""), "''");
}

}  // namespace
}  // namespace lanefuzz
